// The bubbles, and the line under them that says what is happening.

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
const resized = new ResizeObserver(() => following && scrollToEnd());
resized.observe(scroller);
resized.observe(scroller.firstElementChild);

export function scrollToEnd() {
  following = true;
  scroller.scrollTop = scroller.scrollHeight;
}

export function showMessage({ id, role, text, new_words, reported }, { isNew, onReport }) {
  const item = bubble(role, text);
  if (role === "assistant") {
    markNewWords(item.querySelector(".text"), new_words);
    offerReport(item, reported, (wanted) => onReport(id, wanted));
  }
  stored.append(item);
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
  const item = document.getElementById(`${kind}-bubble`).content.firstElementChild.cloneNode(true);
  item.querySelector(".text").textContent = text;
  return item;
}

function markNewWords(line, words) {
  if (!words.length) return;
  // The words hold only letters, digits, spaces, hyphens and apostrophes.
  const any = new RegExp(`(?<![\\p{L}'’-])(${words.join("|")})(?![\\p{L}'’-])`, "u");
  const parts = line.textContent.split(any).map((part, index) => {
    if (index % 2 === 0) return part;
    const mark = document.getElementById("new-word").content.firstElementChild.cloneNode(true);
    mark.textContent = part;
    return mark;
  });
  line.replaceChildren(...parts);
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
