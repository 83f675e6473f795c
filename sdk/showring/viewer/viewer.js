// Plays, steps and scrubs the viewer of markup.py. Drawings are shown as images, in which nothing can run.

const PAUSE_ICON = "M6 5h4v14H6zM14 5h4v14h-4z";
const BUTTON_OF_KEY = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last", z: "enlarge" };
// As in viewer.css.
const PHONE = matchMedia("(max-width: 50rem)");

/** Returns a function from a step and a seat ("" for the public) to its drawing, fetched when it is wanted. */
function serverDrawings(address, stops) {
  return async (step, seat) => {
    const response = await fetch(`${address}?${query(stops[step], seat)}`);
    if (!response.ok) throw new Error(response.statusText);
    return response.text();
  };
}

/** Likewise, for the drawings that offline.py packs into the page. */
async function packedDrawings() {
  const bytes = Uint8Array.from(atob(document.getElementById("drawings").textContent), (char) => char.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { shapes, positions } = await new Response(unpacked).json();
  return (step, seat) => {
    const [everyones, ...seats] = positions[step];
    return (seats[seat] ?? everyones).map((number) => shapes[number]).join("");
  };
}

/** As `narrowed` in games/layout.py. */
function arranged(drawing) {
  return PHONE.matches ? drawing.replaceAll(/="[^"]*" data-narrow=/g, "=") : drawing;
}

function query(move, seat) {
  return new URLSearchParams(seat === "" ? { move } : { move, seat });
}

class Viewer {
  constructor(root, stops, drawingOf) {
    Object.assign(this, { root, stops, drawingOf, playing: false, drawing: false });
    this.fields = root.querySelector("form").elements;
    this.picture = root.querySelector("img");
    this.frame = root.querySelector(".frame");
    this.log = root.querySelector(".moves");
    this.playIcon = this.fields.play.querySelector("path").getAttribute("d");
    this.listen();
    const asked = new URLSearchParams(location.search);
    this.fields.seat.value = asked.get("seat") ?? "";
    if (this.fields.seat.selectedIndex < 0) this.fields.seat.value = "";
    this.show(this.stepOf(Number(asked.get("move") ?? Infinity)));
  }

  get step() {
    return this.fields.step.valueAsNumber;
  }

  get lastStep() {
    return this.stops.length - 1;
  }

  /** The first position that shows this move, or else the last. */
  stepOf(move) {
    const step = this.stops.findIndex((stop) => stop >= move);
    return step < 0 ? this.lastStep : step;
  }

  listen() {
    const { first, back, play, next, last, step, seat, enlarge } = this.fields;
    first.onclick = () => this.go(0);
    back.onclick = () => this.go(this.step - 1);
    next.onclick = () => this.go(this.step + 1);
    last.onclick = () => this.go(this.lastStep);
    play.onclick = () => (this.playing ? this.go(this.step) : this.play());
    step.oninput = () => this.go(this.step);
    seat.onchange = () => this.show(this.step).then(() => this.updateAddress());
    enlarge.onclick = () => this.enlarge();
    PHONE.onchange = () => this.draw();
    this.root.onclick = (event) => {
      const link = event.target.closest("[data-go]");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.go(this.stepOf(Number(link.dataset.go)));
      if (PHONE.matches) this.frame.scrollIntoView();
    };
    document.addEventListener("keydown", (event) => this.press(event));
  }

  /** A menu keeps only the keys that open it or move up and down it, so that ← and → go on stepping. */
  press(event) {
    const { target } = event;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const isTheTargets = key === " " ? target.matches("button, select") : target === this.frame && /^Arrow/.test(key);
    if (isTheTargets || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "v") {
      const { seat } = this.fields;
      seat.selectedIndex = (seat.selectedIndex + 1) % seat.length;
      seat.onchange();
    } else if (key in BUTTON_OF_KEY) {
      this.fields[BUTTON_OF_KEY[key]].click();
    } else {
      return;
    }
    event.preventDefault();
  }

  /** On a phone the picture then scrolls in its frame, so the keyboard has to reach that. */
  enlarge() {
    const isEnlarged = this.root.classList.toggle("enlarged");
    this.fields.enlarge.ariaPressed = isEnlarged;
    if (isEnlarged && PHONE.matches) this.frame.tabIndex = 0;
    else this.frame.removeAttribute("tabindex");
    this.frame.scrollIntoView();
  }

  go(step) {
    this.setPlaying(false);
    this.show(step);
    this.updateAddress();
  }

  async play() {
    const run = Symbol("each press of play ends the loop of the one before");
    this.setPlaying(run);
    for (let step = this.step === this.lastStep ? 0 : this.step + 1; this.playing === run; step++) {
      if (step >= this.lastStep) return this.go(step);
      const pause = new Promise((resolve) => setTimeout(resolve, 1000 / this.fields.speed.value));
      await Promise.all([this.show(step), pause]);
    }
  }

  setPlaying(playing) {
    const button = this.fields.play;
    this.playing = playing;
    button.title = button.ariaLabel = playing ? "Pause" : "Play";
    button.querySelector("path").setAttribute("d", playing ? PAUSE_ICON : this.playIcon);
  }

  /** Only once the user rests, since browsers limit how often a page may do this. */
  updateAddress() {
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => history.replaceState(null, "", this.root.querySelector(".counter").href), 200);
  }

  show(step) {
    this.fields.step.value = step; // the field keeps it in range
    const move = this.stops[this.step];
    const counter = this.root.querySelector(".counter");
    counter.textContent = this.fields.step.ariaValueText = `Move ${move} of ${this.stops.at(-1)}`;
    counter.href = `?${query(move, this.fields.seat.value)}`;
    this.markMoves(this.stops[this.step - 1] ?? 0, move);
    this.hint(move);
    return this.draw();
  }

  /** Marks the moves that led here in the list, and names them beside the controls, the viewed seat's first. */
  markMoves(after, upTo) {
    for (const row of this.log.querySelectorAll("[aria-current]")) row.ariaCurrent = null;
    const rows = [];
    for (let move = after + 1; move <= upTo; move++) rows.push(this.log.querySelector(`[data-move="${move}"]`));
    rows.push(...this.log.querySelectorAll(`[data-after="${upTo}"]`));
    for (const row of rows) row.ariaCurrent = "step";
    this.log.scrollTop = rows.length ? rows[0].offsetTop - this.log.clientHeight / 3 : 0;
    const isViewed = (row) => row.dataset.seat === this.fields.seat.value;
    const named = rows.toSorted((one, other) => isViewed(other) - isViewed(one)).map((row) => {
      const words = Object.assign(document.createElement("span"), { className: row.className });
      words.append(...row.firstChild.cloneNode(true).childNodes);
      return words;
    });
    this.root.querySelector(".now").replaceChildren(...(named.length ? named : ["The start"]));
  }

  /** Of several moves chosen at once, the viewed seat's. */
  hint(move) {
    const rows = this.log.querySelectorAll(`[data-seat="${this.fields.seat.value}"]`);
    const own = [...rows].map((row) => Number(row.dataset.move)).find((number) => number > move);
    const next = own <= this.stops[this.step + 1] ? own : move + 1;
    const hint = this.root.querySelector(".hint");
    hint.hidden = this.step === this.lastStep && !("cutShort" in this.root.dataset);
    for (const blank of hint.querySelectorAll(".at")) blank.textContent = next;
  }

  /** One drawing is asked for at a time, so that scrubbing skips those that it has passed. */
  async draw() {
    if (this.drawing) return;
    const [step, seat] = [this.step, this.fields.seat.value];
    const alert = this.root.querySelector("[role=alert]");
    const before = this.picture.src;
    this.drawing = true;
    try {
      const drawing = arranged(await this.drawingOf(step, seat));
      this.picture.src = URL.createObjectURL(new Blob([drawing], { type: "image/svg+xml" }));
      await this.picture.decode();
      URL.revokeObjectURL(before);
      this.picture.alt = `The position after move ${this.stops[step]}${seat && `, as seat ${seat} saw it`}`;
      alert.hidden = true;
    } catch {
      alert.hidden = false;
      this.setPlaying(false);
    }
    this.drawing = false;
    if (step !== this.step || seat !== this.fields.seat.value) await this.draw();
  }
}

const root = document.querySelector(".viewer");
if (root) {
  const stops = root.dataset.stops.split(" ").map(Number);
  const { pictures } = root.dataset;
  new Viewer(root, stops, pictures ? serverDrawings(pictures, stops) : await packedDrawings());
}
