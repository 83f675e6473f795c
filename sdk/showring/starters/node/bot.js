// A bot for GAME_SLUG. `showring rules GAME_SLUG` describes its actions and its view.
// As it stands it knows a little about Plant, and plays any other game at random.

/**
 * Chooses one of the legal actions. It may be async. What it prints with console.log goes to its log.
 * @param {{seat: number, view: object, legalActions: string[], timeLeftMs: number}} turn
 */
export function act(turn) {
  const worths = turn.legalActions.map((action) => worth(turn, action) + Math.random());
  return turn.legalActions[worths.indexOf(Math.max(...worths))];
}

/** In Plant an action is a crop and a square, as in "corn a1". Corn scores most, and a covered field is lost. */
function worth({ seat, view }, action) {
  const [crop, square] = action.split(" ");
  const owner = view.board?.[square]?.owner;
  const covering = owner === undefined ? 0 : owner === seat ? -2 : 2;
  return covering + (crop === "corn" ? 1 : 0);
}
