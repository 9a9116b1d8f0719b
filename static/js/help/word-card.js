// A tapped word's card, and then its slower explanation.

import { showCase, showProblem } from "./cases.js";
import { readAloud } from "./voice.js";

const dialog = document.getElementById("card");
const part = (name) => document.getElementById(`card-${name}`);
const form = part("save");

export class WordCard {
  #line;
  #wordClasses;
  #open = null;
  #explaining = Promise.resolve();

  constructor(line, { wordClasses }) {
    this.#line = line;
    this.#wordClasses = wordClasses;
    part("close").addEventListener("click", () => dialog.close());
    dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
    for (const button of dialog.querySelectorAll("[data-read]")) {
      button.addEventListener("click", () => {
        const text = this.#open[button.dataset.read];
        part("no-voice").hidden = readAloud(text, { slowly: "slowly" in button.dataset });
      });
    }
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#save(this.#open);
    });
  }

  /** `place` is the word's `message`, and its offset `at`. */
  async show(word, place) {
    const card = (this.#open = { word, place });
    part("word").textContent = word;
    part("details").hidden = part("no-voice").hidden = true;
    showCase(part("state"), "waiting");
    if (!dialog.open) dialog.showModal();
    try {
      Object.assign(card, await this.#line.ask("card", place));
    } catch (refusal) {
      if (card === this.#open) showProblem(part("state"), refusal);
      return;
    }
    if (card !== this.#open) return;
    this.#fill(card);
    // One at a time, so that quick taps do not pile up work that nobody will read.
    if (card.definition) this.#explaining = this.#explaining.then(() => this.#explain(card));
  }

  close() {
    dialog.close();
  }

  #fill(card) {
    for (const name of ["word", "pronunciation", "definition", "sentence"]) {
      part(name).textContent = card[name];
    }
    part("level").textContent = part("level").dataset.level = card.level_code;
    part("class").textContent = this.#wordClasses[card.word_class] ?? "";
    part("sense").hidden = !card.definition;
    showCase(part("state"), null);
    showCase(part("easy"), card.definition ? "waiting" : "no-meaning");
    showCase(form, card.is_saved ? "saved" : "unsaved");
    part("details").hidden = false;
  }

  async #explain(card) {
    if (!card.isWanted && !(dialog.open && card === this.#open)) return;
    card.explanation = await this.#line.ask("explain", card.place).catch(() => null);
    if (card.explanation && card.isWanted) this.#save(card);
    if (card !== this.#open) return;
    part("explanation").textContent = card.explanation;
    showCase(part("easy"), card.explanation ? "explained" : null);
  }

  async #save(card) {
    card.isWanted = true;
    const body = new URLSearchParams(new FormData(form));
    body.set("card", card.signed);
    body.set("explanation", card.explanation ?? "");
    const answer = await fetch(form.action, { method: "POST", body })
      .then((response) => response.json())
      .catch(() => ({ code: "help_failed" }));
    if (card !== this.#open) return;
    if (answer.problem !== null) return showProblem(part("state"), answer);
    const hadFocus = form.contains(document.activeElement);
    showCase(part("state"), null);
    showCase(form, "saved");
    if (hadFocus) form.querySelector("a").focus();
  }
}
