// Narrows a turn's legal actions by the words that have been typed or clicked, and by the spots clicked in the picture.

/** With no more than this many left, each is offered whole. */
const FEW = 6;
const LONGEST_PHRASE = 3;

export class Actions {
  /** `spots` maps each phrase to the parts of the picture that stand for it. */
  constructor(legal, spots) {
    this.all = legal.map((text) => ({ text, words: text.split(" "), spots: spotsNamedIn(text.split(" "), spots) }));
  }

  /** Those that begin with `typed`, and name each of the `clicked` spots: in that order, if any do. */
  matching(typed, clicked) {
    const start = typed.toLowerCase().trimStart().replaceAll(/\s+/g, " ");
    const fitting = this.all.filter(
      ({ text, spots }) => `${text.toLowerCase()} `.startsWith(start) && clicked.every((spot) => spots.includes(spot)),
    );
    const inOrder = fitting.filter(({ spots }) => spots.filter((spot) => clicked.includes(spot))[0] === clicked[0]);
    return inOrder.length && clicked.length > 1 ? inOrder : fitting;
  }
}

/** The words that all of these begin with, and what may follow: each a whole `action`, or a `word` that leads to several. */
export function choicesAmong(actions) {
  if (actions.length <= FEW) return { settled: [], choices: actions.map((action) => ({ action })) };
  const [{ words }] = actions;
  let place = 0;
  while (place < words.length && actions.every((each) => each.words[place] === words[place])) place++;
  const groups = Map.groupBy(actions, (each) => each.words[place]);
  const choices = [...groups].map(([word, group]) => (group.length > 1 ? { word } : { action: group[0], word }));
  return { settled: words.slice(0, place), choices };
}

/** Of the phrases that end at the same word, the longest counts: "2 b3" is not the player's own "b3". */
function spotsNamedIn(words, spots) {
  return words.flatMap((_, last) => {
    for (let first = Math.max(0, last + 1 - LONGEST_PHRASE); first <= last; first++) {
      const found = spots.get(words.slice(first, last + 1).join(" "));
      if (found) return found;
    }
    return [];
  });
}
