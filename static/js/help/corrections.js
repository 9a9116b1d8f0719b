// Mistakes, marked in the learner's message: first their own try, then the correction.

import { copyOf } from "../templates.js";
import { inUnits, writeWords } from "../words.js";
import { showCase } from "./cases.js";

const shown = new Map();

/** `mistakes` holds all of the chat's, in order. */
export function showCorrections(mistakes, names) {
  for (const item of document.querySelectorAll("#messages > .from-user")) {
    const id = Number(item.dataset.id);
    const edits = mistakes.filter(({ message }) => message === id);
    if (edits.length === (shown.get(id) ?? 0)) continue;
    shown.set(id, edits.length);
    const line = item.querySelector(".text");
    const text = line.textContent;
    const marks = edits.map((edit) => {
      const element = copyOf(edit.start === edit.end ? "gap-mark" : "mistake-mark");
      return { ...edit, start: inUnits(text, edit.start), end: inUnits(text, edit.end), element };
    });
    writeWords(line, text, marks);
    item.querySelector(".correction")?.remove();
    if (edits.length) item.append(panelFor(text, marks, names));
  }
}

export function openCorrection(mark) {
  const panel = mark.closest(".bubble").querySelector(".correction");
  panel.open = true;
  panel.querySelector("summary").focus();
}

function panelFor(text, edits, names) {
  const panel = copyOf("correction");
  const [form, box, answer] = ["form", "textarea", ".answer"].map((s) => panel.querySelector(s));
  const corrected = panel.querySelector(".corrected");
  let done = 0;
  for (const { start, end, replacement } of edits) {
    corrected.append(text.slice(done, start), withText("ins", replacement));
    done = end;
  }
  corrected.append(text.slice(done));
  panel.querySelector(".tally").textContent = edits.length;
  const reasons = panel.querySelector(".reasons");
  reasons.append(...edits.map((edit) => reasonFor(text, edit, names)));
  box.value = text;

  const reveal = (outcome) => {
    showCase(panel, outcome);
    form.hidden = true;
    answer.hidden = reasons.hidden = false;
    for (const fix of reasons.querySelectorAll(".fix")) fix.hidden = false;
    answer.focus();
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (plain(box.value, edits) === plain(corrected.textContent, edits)) return reveal("right");
    showCase(panel, "wrong");
    // The reasons give no answer away, so they serve as hints.
    reasons.hidden = false;
  });
  panel.querySelector(".give-up").addEventListener("click", () => reveal(null));
  return panel;
}

function reasonFor(text, { start, end, replacement, kind, reason }, names) {
  const item = copyOf("reason");
  item.querySelector("del").textContent = text.slice(start, end).trim();
  item.querySelector("ins").textContent = replacement.trim();
  item.querySelector("strong").textContent = names[kind];
  item.querySelector(".why").textContent = reason;
  return item;
}

/** Capitals and punctuation count only where they were the mistake. */
function plain(text, edits) {
  const about = (wanted) => edits.some(({ kind }) => kind === wanted);
  let kept = text.replaceAll("’", "'");
  if (!about("capital")) kept = kept.toLowerCase();
  if (!about("punctuation")) kept = kept.replace(/[.,!?]/g, " ");
  return kept.trim().split(/\s+/).join(" ");
}

function withText(tag, textContent) {
  return Object.assign(document.createElement(tag), { textContent });
}
