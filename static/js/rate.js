// The rating page: its keys, and saving each change as it is made.

const RETRY_MS = 3000;
const ALONE = ["none", "inappropriate"];
const form = document.getElementById("rating");
const saved = document.getElementById("saved");
const stops = [...form.querySelectorAll("fieldset")];
const levels = [...form.querySelectorAll("[type=radio]")];
let changes = 0;
let stored = 0;
let saving = null;

// One request at a time, so that an old state never lands on a newer one.
async function saveAll() {
  while (stored < changes) {
    const sent = changes;
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(location.pathname, { method: "POST", body }).catch(() => null);
    const done = response?.status === 204;
    document.getElementById("unsaved").hidden = done;
    if (done) stored = sent;
    else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  saved.textContent = saved.dataset.saved;
}

function changed() {
  changes += 1;
  saved.textContent = "";
  saving ??= saveAll().finally(() => (saving = null));
}

function goTo(stop) {
  stop?.focus({ preventScroll: true });
  stop?.scrollIntoView({ block: stop.id === "level" ? "nearest" : "center" });
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const stop = event.target.closest("fieldset");
  const at = stops.indexOf(stop);
  const control = [...(stop?.querySelectorAll("[data-key]") ?? [])].find((c) => c.dataset.key === key);
  if (control) {
    control.click();
    if (control.type === "button" || (control.checked && ALONE.includes(control.value))) goTo(stops[at + 1]);
  } else if (/^[1-6]$/.test(key)) {
    const whole = 2 * (key - 1);
    (levels[whole + levels[whole].checked] ?? levels[whole]).click();
  } else if (["arrowdown", "arrowup"].includes(key) && event.target.type !== "radio") {
    goTo(stops[at + (key === "arrowdown" ? 1 : -1)]);
  } else if (key === "enter" && event.target === stop) {
    if (stop.id === "level") form.requestSubmit(form.elements.next);
    else goTo(stops[at + 1]);
  } else return;
  event.preventDefault();
}

form.addEventListener("change", ({ target }) => {
  if (target.type === "checkbox" && target.checked) {
    for (const box of form.elements[target.name]) {
      if (box !== target && [box, target].some((one) => ALONE.includes(one.value))) box.checked = false;
    }
  }
  changed();
});

form.addEventListener("click", ({ target }) => {
  if (target.type !== "button") return;
  for (const box of target.parentElement.querySelectorAll("input")) box.checked = !ALONE.includes(box.value);
  changed();
});

// The page is left only once the server has it all, so a lost connection loses no marks.
form.addEventListener("submit", async (event) => {
  if (!saving) return;
  event.preventDefault();
  await saving;
  form.requestSubmit(form.elements.next);
});

addEventListener("beforeunload", (event) => stored < changes && event.preventDefault());
document.addEventListener("keydown", onKey);

const first = stops.find((stop) => !stop.querySelector(":checked")) ?? stops[0];
if (first === stops[0]) first.focus({ preventScroll: true });
else goTo(first);
