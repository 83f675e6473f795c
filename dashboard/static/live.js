// Keeps a page current by asking for it again, and plays the replay in its ring.

import { morph } from "./morph.js";
import { localise } from "./times.js";

const REFRESH_MS = 1500;
const PATIENCE_MS = 15000;
// Lets the server give everyone who has this page open the same copy.
const SHARED = { "Cache-Control": "max-stale" };
const RERUN = { frames: 60, frameMs: 600, restMs: 4000 };

const main = document.querySelector("main");
const button = document.getElementById("updates");
const calm = matchMedia("(prefers-reduced-motion: reduce)");
let paused = false;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Waits this long, and for as long again as the page is paused or out of sight. */
async function rest(ms) {
  do await sleep(ms);
  while (paused || document.hidden);
}

function say(state) {
  button.textContent = button.dataset.state = state;
  button.title = paused ? "Resume updates" : "Pause updates";
  button.hidden = false;
}

async function refresh() {
  const response = await fetch(location.href, { headers: SHARED, signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  if (paused) return;
  // Such as a match that has ended, whose page now needs the viewer's script.
  if (!fresh.hasAttribute("data-live")) return location.reload();
  localise(fresh);
  const { activeElement } = document;
  slidingRows(() => morph(main, fresh));
  activeElement.focus({ preventScroll: true });
}

/** Rows that a change moves glide to their new places. */
function slidingRows(change) {
  const rows = calm.matches ? [] : [...main.querySelectorAll("[data-slides]")];
  const tops = rows.map((row) => row.offsetTop);
  change();
  rows.forEach((row, place) => {
    const rise = tops[place] - row.offsetTop;
    if (rise) row.animate({ transform: [`translateY(${rise}px)`, "none"] }, { duration: 700, easing: "ease-in-out" });
  });
}

async function keepCurrent() {
  for (;;) {
    await rest(REFRESH_MS);
    const state = await refresh().then(() => "Live", () => "Reconnecting");
    if (!paused) say(state);
  }
}

/** The ring is held back from refreshes while it plays, and gets the newest match between one run and the next. */
async function rerun(ring) {
  const [picture, narrow, progress] = ["img", "source", "progress"].map((name) => ring.querySelector(name));
  const moves = Number(ring.dataset.moves);
  const frames = calm.matches ? 1 : Math.min(moves, RERUN.frames);
  ring.toggleAttribute("data-held", true);
  for (let frame = 1; frame <= frames && ring.isConnected; frame++) {
    const move = Math.round((moves * frame) / frames);
    picture.src = `${ring.dataset.rerun}?move=${move}`;
    narrow.srcset = `${picture.src}&narrow=true`;
    progress.value = move;
    await Promise.allSettled([picture.decode(), rest(RERUN.frameMs)]);
  }
  await rest(RERUN.restMs);
  ring.toggleAttribute("data-held", false);
}

async function keepRerunning() {
  for (;;) {
    const ring = document.getElementById("ring");
    if (ring) await rerun(ring);
    await rest(2 * REFRESH_MS);
  }
}

localise(main);
// A closed season's page never changes, but its ring still plays.
const isLive = main.hasAttribute("data-live");
if (isLive || document.getElementById("ring")) {
  const going = isLive ? "Live" : "Replaying";
  button.onclick = () => say((paused = !paused) ? "Paused" : going);
  say(going);
  keepRerunning();
}
if (isLive) keepCurrent();
