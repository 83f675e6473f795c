// The upload form: a text area that indents and numbers its lines, files dropped anywhere, and refusals shown in place.

const form = document.getElementById("upload");
const { code, files } = form.elements;
const [problem, clear] = ["problem", "clear"].map((id) => document.getElementById(id));
// The tab keeps what was typed through a reload. Nothing is left behind on a shared computer.
const KEY = `${form.dataset.account} ${location.pathname} ${["game", "version", "language"].map((name) => form.elements[name].value)}`;
/** By path, each file that has been changed. */
const edits = new Map(JSON.parse(sessionStorage.getItem(KEY)));

function say(text) {
  problem.textContent = text;
  problem.hidden = !text;
}

/** The one way to change a text area that its undo follows. */
function insert(text) {
  document.execCommand("insertText", false, text);
}

function startOfLine(place) {
  return place && code.value.lastIndexOf("\n", place - 1) + 1;
}

function shiftLines(step, isBack) {
  const [start, end] = [startOfLine(code.selectionStart), code.selectionEnd];
  const wasSelected = code.selectionStart !== end;
  const lines = code.value.slice(start, end);
  const shifted = isBack ? lines.replaceAll(/^(\t| {1,4})/gm, "") : lines.replaceAll(/^(?=.)/gm, step);
  if (shifted === lines) return;
  code.setSelectionRange(start, end);
  insert(shifted);
  if (wasSelected) code.setSelectionRange(start, start + shifted.length);
}

function setUpEditor() {
  const [numbers, undo] = ["numbers", "undo"].map((id) => document.getElementById(id));
  const step = /^(\t| {2,4})\S/m.exec(code.defaultValue)?.[1] ?? "    ";
  let isLeaving = false;
  const path = form.elements.file.value;
  code.value = edits.get(path) ?? code.value;
  code.oninput = () => {
    numbers.textContent = code.value.split("\n").map((_, place) => place + 1).join("\n");
    undo.hidden = code.value === code.defaultValue;
    if (undo.hidden) edits.delete(path);
    else edits.set(path, code.value);
    sessionStorage.setItem(KEY, JSON.stringify([...edits]));
    for (const link of form.querySelectorAll(".choices a")) link.classList.toggle("changed", edits.has(link.textContent));
  };
  code.onscroll = () => (numbers.scrollTop = code.scrollTop);
  code.onkeydown = (event) => {
    const { key, shiftKey } = event;
    const letsTabPass = isLeaving;
    isLeaving = key === "Escape" || (isLeaving && key === "Shift");
    if (event.isComposing) return;
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
      form.requestSubmit();
    } else if (key === "Enter") {
      const line = code.value.slice(startOfLine(code.selectionStart), code.selectionStart);
      insert(`\n${/^\s*/.exec(line)[0]}${/[:{([]\s*$/.test(line) ? step : ""}`);
    } else if (key === "Tab" && !letsTabPass) {
      if (shiftKey || code.selectionStart !== code.selectionEnd) shiftLines(step, shiftKey);
      else insert(step);
    } else {
      return;
    }
    event.preventDefault();
  };
  undo.onclick = () => {
    code.select();
    code.focus();
    insert(code.defaultValue);
  };
  code.oninput();
}

files.onchange = () => {
  clear.hidden = !files.files.length;
  document.getElementById("editing")?.toggleAttribute("hidden", !clear.hidden);
  say("");
};
clear.onclick = () => {
  files.value = "";
  files.onchange();
};
document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("dragging");
};
document.ondragleave = () => form.classList.remove("dragging");
document.ondrop = (event) => {
  const { files: dropped, items } = event.dataTransfer;
  if (!dropped.length) return;
  event.preventDefault();
  document.ondragleave();
  if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) return say("Zip the folder, and drop the zip.");
  files.files = dropped;
  files.onchange();
};

form.onsubmit = async (event) => {
  event.preventDefault();
  const button = form.querySelector(".primary");
  const { mostMb } = form.dataset;
  if (button.disabled) return;
  if ([...files.files].reduce((bytes, file) => bytes + file.size, 0) > mostMb * 2 ** 20) return say(`An upload may be ${mostMb} MiB, and this is more.`);
  button.disabled = true;
  button.textContent = "Uploading…";
  const body = new FormData(form);
  for (const [path, text] of edits) if (path !== form.elements.file.value) body.append(`edited:${path}`, text);
  try {
    const response = await fetch(form.action, { method: "POST", body });
    if (response.ok) {
      sessionStorage.removeItem(KEY);
      return location.assign(response.url);
    }
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    say(response.status === 401 ? "You are signed out. Sign in in another tab, and upload again." : (page.querySelector(".notice")?.textContent ?? `The server answered ${response.status}.`));
  } catch {
    say("The upload didn't get through. Nothing is lost: try again.");
  } finally {
    button.disabled = false;
    button.textContent = "Upload";
  }
};

if (code) setUpEditor();
files.onchange();
