// Light or dark follows the system until the button overrules it. This runs before the page is painted.

const { dataset } = document.documentElement;
if (localStorage.theme) dataset.theme = localStorage.theme;

document.addEventListener("click", (event) => {
  if (event.target.id !== "theme") return;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = dataset.theme = isDark ? "light" : "dark";
});
