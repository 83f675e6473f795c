// What forms do beyond HTML, such as asking before a step that can't be undone.

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".copyable button")) return;
  const text = target.previousElementSibling;
  getSelection().selectAllChildren(text);
  // Over plain HTTP a page has no clipboard, and the selection must do.
  await navigator.clipboard?.writeText(text.textContent);
  target.textContent = navigator.clipboard ? "Copied" : "Selected";
});

for (const field of document.querySelectorAll("[data-own-zone]")) field.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;

// A preview is of the form as it was.
document.addEventListener("input", () => document.getElementById("preview")?.remove());
