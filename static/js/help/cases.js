// A panel holds all that it may say, in the page's language, and shows one case at a time.

const { refusals } = JSON.parse(document.getElementById("setup").textContent);

export function showCase(panel, name) {
  for (const part of panel.querySelectorAll("[data-case]")) part.hidden = part.dataset.case !== name;
}

export function showProblem(panel, { code, problem }) {
  const words = problem ?? refusals[code] ?? refusals.help_failed;
  panel.querySelector("[data-case=problem]").textContent = words;
  showCase(panel, "problem");
}
