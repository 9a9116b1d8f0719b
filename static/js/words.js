// A message's text, as words to tap. The whole transcript is one tab stop, and arrow keys move.

// As cefr_models.text cuts them.
const WORD = /[\p{L}\p{N}]+(?:['’-][\p{L}\p{N}]+)*/gu;

const messages = document.getElementById("messages");
let current = null;

// The server counts code points, and JavaScript UTF-16 units.
export const inUnits = (text, points) => [...text].slice(0, points).join("").length;
export const inPoints = (text, units) => [...text.slice(0, units)].length;

/** Each of the `marks`, in order, wraps the units from its `start` to its `end` in its `element`. */
export function writeWords(line, text, marks = []) {
  const hadStop = line.contains(current);
  const hadFocus = hadStop && document.activeElement === current;
  const parts = [];
  let done = 0;
  for (const { start, end, element } of marks) {
    element.append(...pieces(text, start, end));
    parts.push(...pieces(text, done, start), element);
    done = end;
  }
  line.replaceChildren(...parts, ...pieces(text, done, text.length));
  if (hadStop) moveStop(line.querySelector(`[data-at="${current.dataset.at}"]`) ?? firstWord(line));
  if (hadFocus) current.focus();
}

/** Tab now leads to this message, unless the learner is among the words of another. */
export function offerWords(item) {
  if (document.activeElement !== current && !document.querySelector("dialog[open]")) {
    moveStop(firstWord(item));
  }
}

export function onWordChosen(choose) {
  messages.addEventListener("click", ({ target }) => {
    if (!target.matches(".word")) return;
    moveStop(target);
    target.focus({ preventScroll: true });
    choose(target);
  });
  messages.addEventListener("keydown", (event) => {
    if (event.target !== current || event.altKey || event.ctrlKey || event.metaKey) return;
    const chosen = event.key === "Enter" || event.key === " ";
    const next = neighbour(event.key);
    if (chosen || next) event.preventDefault();
    if (chosen) choose(current);
    else if (next) moveStop(next, { focus: true });
  });
}

function pieces(text, start, end) {
  const parts = [];
  let done = start;
  for (const match of text.slice(start, end).matchAll(WORD)) {
    const word = document.createElement("span");
    word.className = "word";
    word.textContent = match[0];
    word.dataset.at = start + match.index;
    parts.push(text.slice(done, start + match.index), word);
    done = start + match.index + match[0].length;
  }
  return [...parts, text.slice(done, end)];
}

const firstWord = (element) => element.querySelector(".word");

function neighbour(key) {
  const along = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const across = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (along) {
    const all = [...messages.querySelectorAll(".word")];
    return all[all.indexOf(current) + along];
  }
  const firsts = [...messages.children].map(firstWord).filter(Boolean);
  return across && firsts[firsts.indexOf(firstWord(current.closest(".bubble"))) + across];
}

// Only this word is a button, so a screen reader still reads the message as a sentence.
function moveStop(word, { focus = false } = {}) {
  if (!word || word === current) return;
  const stop = { tabindex: 0, role: "button", "aria-describedby": "word-keys" };
  for (const [name, value] of Object.entries(stop)) word.setAttribute(name, value);
  if (focus) word.focus();
  for (const name of Object.keys(stop)) current?.removeAttribute(name);
  current = word;
}
