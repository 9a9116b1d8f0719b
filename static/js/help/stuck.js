// The row under the bot's last message: hear it, have it said more simply, or get ideas.

import { copyOf } from "../templates.js";
import { showCase, showProblem } from "./cases.js";
import { hush, readAloud } from "./voice.js";

const row = document.getElementById("stuck");
const panel = document.getElementById("stuck-answer");
const button = (name) => document.getElementById(name);

export class Stuck {
  #line;
  #composer;
  #reply = null;
  #wanted = null;
  // Each kind is asked for once a reply, however often its button is pressed.
  #answers = new Map();

  constructor(line, composer) {
    this.#line = line;
    this.#composer = composer;
    button("listen").addEventListener("click", () => this.#read({ slowly: false }));
    button("slower").addEventListener("click", () => this.#read({ slowly: true }));
    button("simplify").addEventListener("click", () => this.#ask("simplify", showSimpler));
    button("suggest").addEventListener("click", () => this.#ask("suggest", this.#showIdeas));
  }

  /** `reply` is null unless the bot has spoken last. */
  follow(reply, { isPlacing, hasTalked }) {
    if (reply?.id !== this.#reply?.id) {
      this.#answers.clear();
      this.#wanted = null;
      showCase(panel, null);
      hush();
    }
    this.#reply = reply;
    row.hidden = !reply;
    button("simplify").hidden = reply?.is_safety_reply;
    button("suggest").hidden = reply?.is_safety_reply || isPlacing;
    button("finish").hidden = reply?.is_safety_reply || isPlacing || !hasTalked;
  }

  #read(options) {
    if (readAloud(this.#reply.text, options)) button("slower").hidden = false;
    else showCase(panel, "no-voice");
  }

  async #ask(kind, show) {
    if (!this.#answers.has(kind)) {
      this.#answers.set(kind, this.#line.ask(kind, { message: this.#reply.id }));
    }
    const asked = (this.#wanted = this.#answers.get(kind));
    showCase(panel, "waiting");
    try {
      const result = await asked;
      if (asked === this.#wanted) show(result);
    } catch (refusal) {
      if (asked === this.#answers.get(kind)) this.#answers.delete(kind);
      if (asked === this.#wanted) showProblem(panel, refusal);
    }
  }

  #showIdeas = (ideas) => {
    const choices = ideas.map((idea) => {
      const choice = copyOf("idea");
      choice.textContent = idea;
      choice.addEventListener("click", () => this.#composer.suggest(idea.replace(/\s*…$/, " ")));
      return choice;
    });
    document.getElementById("ideas").replaceChildren(...choices);
    showCase(panel, ideas.length ? "ideas" : "no-ideas");
  };
}

function showSimpler(text) {
  document.getElementById("simpler").textContent = text;
  showCase(panel, text ? "simpler" : "no-simpler");
}
