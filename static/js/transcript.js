// The bubbles, and the line under them that says what is happening.

import { copyOf } from "./templates.js";
import { offerWords, writeWords } from "./words.js";

const NEAR_END_PX = 80;

const scroller = document.getElementById("scroller");
const stored = document.getElementById("messages");
const unsent = document.getElementById("unsent");
const announcer = document.getElementById("announcer");
const states = document.querySelectorAll("#activity [data-state]");

// A learner who has scrolled up to read is left there.
let following = true;
let lastTop = 0;
scroller.addEventListener("scroll", () => {
  const { scrollHeight, scrollTop, clientHeight } = scroller;
  if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) following = true;
  else if (scrollTop < lastTop) following = false;
  lastTop = scrollTop;
});
// So is one who is working on a correction, until they turn to something else.
let correcting = null;
function holdCorrection({ target }) {
  correcting = target.open ? target.closest(".bubble") : null;
  correcting?.scrollIntoView({ block: "nearest" });
}
stored.addEventListener("toggle", holdCorrection, { capture: true });
scroller.addEventListener("click", ({ target }) => {
  if (target.closest("#stuck") && correcting) scrollToEnd();
});
const resized = new ResizeObserver(() => following && !correcting && scrollToEnd());
resized.observe(scroller);
resized.observe(scroller.firstElementChild);

export function scrollToEnd() {
  following = true;
  correcting = null;
  scroller.scrollTop = scroller.scrollHeight;
}

export function showMessage({ id, role, text, new_words, reported }, { isNew, onReport }) {
  const item = bubble(role, text);
  item.dataset.id = id;
  writeWords(item.querySelector(".text"), text, newWordMarks(text, new_words));
  if (role === "assistant") offerReport(item, reported, (wanted) => onReport(id, wanted));
  stored.append(item);
  offerWords(item);
  if (isNew && role === "assistant") {
    item.classList.add("new");
    announcer.textContent = text;
  }
}

export function clearMessages() {
  stored.replaceChildren();
  announcer.textContent = "";
}

export function showUnsent(messages) {
  unsent.replaceChildren(...messages.map(({ text }) => bubble("unsent", text)));
}

export function showState(name) {
  for (const state of states) state.hidden = state.dataset.state !== name;
}

function bubble(kind, text) {
  const item = copyOf(`${kind}-bubble`);
  item.querySelector(".text").textContent = text;
  return item;
}

function newWordMarks(text, words) {
  if (!words.length) return [];
  // The words hold only letters, digits, spaces, hyphens and apostrophes.
  const any = new RegExp(`(?<![\\p{L}'’-])(?:${words.join("|")})(?![\\p{L}'’-])`, "gu");
  return [...text.matchAll(any)].map(({ 0: word, index }) => {
    return { start: index, end: index + word.length, element: copyOf("new-word") };
  });
}

function offerReport(item, reported, send) {
  const button = item.querySelector(".report");
  const show = () => {
    button.setAttribute("aria-pressed", reported);
    item.querySelector(".reported").hidden = !reported;
  };
  button.addEventListener("click", () => {
    if (send(!reported)) reported = !reported;
    show();
  });
  show();
}
