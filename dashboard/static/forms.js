// What the forms of kit.html do beyond HTML: ask before a step that can't be undone, and copy a secret.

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
