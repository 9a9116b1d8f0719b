// The class page: puts the parts that the server has drawn again in place of the old ones.

import { Connection } from "./connection.js";

const rows = document.getElementById("rows");
const offline = document.getElementById("offline");
const title = document.title;

new Connection({
  path: () => document.getElementById("board").dataset.socket,
  onOpen() {},
  onFrame(update) {
    offline.hidden = true;
    for (const html of [...Object.values(update.panels), ...Object.values(update.rows)]) show(html);
    if (update.order) arrange(update.order);
    if (update.panels.attention) announce();
  },
  onLost: () => (offline.hidden = false),
  // Signed out, or the class is deleted: nothing of it may stay on the screen.
  onGone: () => location.reload(),
});

function show(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const fresh = template.content.firstElementChild;
  const old = document.getElementById(fresh.id);
  if (!old) return rows.append(fresh);
  if (old.isEqualNode(fresh)) return;
  const focused = old.contains(document.activeElement) && targetOf(document.activeElement);
  old.replaceWith(fresh);
  if (focused) [...fresh.querySelectorAll("a, button")].find((c) => targetOf(c) === focused)?.focus();
}

function targetOf(control) {
  return control.href ?? control.formAction;
}

function arrange(learners) {
  const wanted = learners.map((learner) => document.getElementById(`learner-${learner}`));
  wanted.forEach((row, index) => rows.children[index] === row || rows.children[index].before(row));
  while (rows.children.length > wanted.length) rows.lastElementChild.remove();
}

function announce() {
  const attention = document.getElementById("attention");
  const count = Number(attention.dataset.count);
  document.title = count ? `(${count}) ${title}` : title;
  const heading = attention.querySelector("h2").textContent;
  document.getElementById("announcer").textContent = attention.hidden ? "" : heading;
}
