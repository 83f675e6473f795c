// The table at which a person plays: offers the turn's choices, sends the move, and waits for the next turn.

import { Actions, choicesAmong } from "./actions.js";
import { morph } from "./morph.js";

// As in play.css.
const PHONE = matchMedia("(max-width: 50rem)");
const RETRY_MS = 1500;
const PATIENCE_MS = 30000;

const [board, form, turn, words, problem] = ["board", "chooser", "turn", "words", "problem"].map((id) => document.getElementById(id));
const { typed, undo } = form.elements;
/** Null while it is not the person's turn. */
let actions = null;
let clicked = [];
let deadline = 0;
let usesKeys = false;

/** As `narrowed` in games/layout.py. An attribute's other value follows it, so doing this again changes them back. */
function rearrange() {
  for (const shape of board.querySelectorAll("[data-narrow]")) {
    const names = shape.getAttributeNames();
    const name = names[names.indexOf("data-narrow") - 1];
    const other = shape.dataset.narrow;
    shape.dataset.narrow = shape.getAttribute(name);
    shape.setAttribute(name, other);
  }
}

function spotsByPhrase() {
  const found = new Map();
  for (const spot of board.querySelectorAll("[data-spot]")) {
    for (const phrase of spot.dataset.spot.split(",")) found.set(phrase, [...(found.get(phrase) ?? []), spot]);
  }
  return found;
}

function beginTurn() {
  if (PHONE.matches) rearrange();
  actions = turn.dataset.actions ? new Actions(JSON.parse(turn.dataset.actions), spotsByPhrase()) : null;
  mark("usable", actions?.all.flatMap((action) => action.spots) ?? []);
  deadline = performance.now() + 1000 * turn.dataset.seconds;
  startOver();
  showClock();
}

function startOver() {
  typed.value = "";
  clicked = [];
  offer();
}

function offer() {
  const left = actions?.matching(typed.value, clicked) ?? [];
  const { settled, choices } = choicesAmong(left);
  const lead = settled.length ? [element("span", `${settled.join(" ")} …`, "settled")] : [];
  const none = actions && !left.length ? [element("span", "No legal action begins like that.", "faint")] : [];
  words.replaceChildren(...lead, ...choices.map((choice) => buttonFor(choice, settled)), ...none);
  words.scrollTop = 0;
  form.classList.toggle("waiting", !actions);
  undo.disabled = !(typed.value || clicked.length);
  mark("open", left.flatMap((action) => action.spots));
  mark("chosen", clicked);
  mark("named", []);
}

function buttonFor({ action, word }, settled) {
  const button = element("button", action ? (word && action.words.slice(settled.length).join(" ")) || action.text : `${word} …`, action ? "whole" : "");
  button.type = "button";
  button.value = action?.text ?? "";
  if (action) button.ariaLabel = `Play ${action.text}`;
  button.onclick = ({ detail }) => {
    // The second half of a double click may land in the next turn.
    if (detail > 1 && undo.disabled) return;
    if (action) return play(action.text);
    typed.value = `${[...settled, word].join(" ")} `;
    offer();
    if (usesKeys) words.querySelector("button").focus();
  };
  button.onpointerenter = button.onfocus = () => mark("named", action?.spots ?? []);
  button.onpointerleave = button.onblur = () => mark("named", []);
  return button;
}

function element(name, textContent, className) {
  return Object.assign(document.createElement(name), { textContent, className });
}

function mark(state, spots) {
  const marked = new Set(spots);
  for (const spot of board.querySelectorAll("[data-spot]")) spot.classList.toggle(state, marked.has(spot));
}

function play(action) {
  const body = new URLSearchParams({ turn: turn.dataset.turn, action });
  turn.querySelector("h2").textContent = `You played ${action}`;
  return follow({ method: "POST", body });
}

/** Asks until it is the person's turn again. A move that is sent twice does no harm. */
async function follow(first = {}) {
  actions = null;
  startOver();
  showClock();
  for (let request = first; !actions; ) {
    try {
      const address = `${form.getAttribute("action")}?wait=1`;
      const response = await fetch(address, { ...request, signal: AbortSignal.timeout(PATIENCE_MS) });
      if (response.status >= 500) throw new Error(response.statusText);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      if (!response.ok) return say(`${page.querySelector(".notice")?.textContent ?? response.statusText}. Reload the page to go on.`);
      if (!page.getElementById("board")) return location.replace(response.url);
      say("");
      show(page);
      request = {};
    } catch {
      say("The server isn't answering. Your match is kept, and this page will go on by itself.");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  if (usesKeys) typed.focus({ preventScroll: true });
}

function show(page) {
  board.replaceChildren(...page.getElementById("board").childNodes);
  for (const id of ["turn", "news"]) morph(document.getElementById(id), page.getElementById(id));
  beginTurn();
}

function say(text) {
  problem.textContent = text;
  problem.hidden = !text;
}

function showClock() {
  const seconds = Math.max(0, Math.round((deadline - performance.now()) / 1000));
  document.getElementById("clock").textContent = actions ? `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}` : "";
}

board.onclick = ({ target }) => {
  if (!(actions && target.matches(".usable"))) return;
  if (!target.matches(".open, .chosen")) startOver();
  clicked = clicked.includes(target) ? clicked.filter((spot) => spot !== target) : [...clicked, target];
  offer();
};
// Enter plays the action that was typed, or the only one left. Otherwise it goes on to the choices.
form.onsubmit = (event) => {
  event.preventDefault();
  const left = actions?.matching(typed.value, clicked) ?? [];
  const meant = left.find(({ text }) => text.toLowerCase() === typed.value.trim().toLowerCase()) ?? (left.length === 1 && left[0]);
  if (meant) play(meant.text);
  else words.querySelector("button")?.focus();
};
typed.oninput = offer;
undo.onclick = () => {
  startOver();
  if (usesKeys) typed.focus();
};
words.onkeydown = ({ key, target }) => {
  ({ ArrowLeft: target.previousElementSibling, ArrowRight: target.nextElementSibling })[key]?.focus();
};
document.addEventListener("pointerdown", () => (usesKeys = false));
document.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  usesKeys = true;
  if (key === "Escape") undo.click();
  else if (/^\w$/.test(key) && !(ctrlKey || metaKey || altKey)) typed.focus();
});
PHONE.onchange = rearrange;
setInterval(() => (actions && performance.now() > deadline + RETRY_MS ? follow() : showClock()), 1000);

beginTurn();
if (!actions) follow();
