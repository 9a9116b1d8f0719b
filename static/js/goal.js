// An activity's count of turns, and its target words.

import { copyOf } from "./templates.js";

const goalLine = document.getElementById("goal");

export function showGoal(goal) {
  if (!goalLine) return;
  const words = document.getElementById("goal-words");
  goalLine.hidden = !goal;
  words.hidden = !goal?.words.length;
  if (!goal) return;
  const count = `${Math.min(goal.turn, goal.turns)} / ${goal.turns}`;
  document.getElementById("goal-count").textContent = count;
  document.getElementById("goal-done").hidden = goal.turn < goal.turns;
  words.replaceChildren(...goal.words.map((word) => chip(word, goal.used.includes(word))));
}

function chip(word, used) {
  const item = copyOf("goal-word");
  item.firstElementChild.textContent = word;
  item.lastElementChild.hidden = !used;
  item.classList.toggle("used", used);
  return item;
}
