// The suggestion of a level one step up or down. Once answered, it stays away for this chat.

import { recall, remember } from "../storage.js";

const note = document.getElementById("step");
const picker = document.getElementById("level");
let offered = null;

export function showStep(step) {
  offered = recall("stepAnswered", false) ? null : step;
  note.hidden = !offered;
  if (!offered) return;
  document.getElementById("step-reason").textContent = offered.reason;
  document.getElementById("step-level").textContent = offered.level;
}

function dismiss() {
  remember("stepAnswered", true);
  showStep(null);
  document.getElementById("scroller").focus();
}

document.getElementById("step-no").addEventListener("click", dismiss);
document.getElementById("step-yes").addEventListener("click", () => {
  picker.value = offered.level;
  picker.dispatchEvent(new Event("change"));
  dismiss();
});
