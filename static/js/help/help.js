// Joins the kinds of help to the chat page.

import { inPoints, inUnits, onWordChosen } from "../words.js";
import { openCorrection, showCorrections } from "./corrections.js";
import { Line } from "./line.js";
import { Microphone } from "./microphone.js";
import { showStep } from "./step.js";
import { Stuck } from "./stuck.js";
import { WordCard } from "./word-card.js";

export class Help {
  #setup;
  #line;
  #card;
  #stuck;
  #microphone;
  #mistakes = [];
  #level = null;

  constructor(setup, composer) {
    this.#setup = setup;
    this.#line = new Line(setup.socket, ({ mistakes, step }) => {
      this.#mistakes = mistakes;
      showCorrections(mistakes, setup.mistakeNames);
      showStep(step);
    });
    this.#card = new WordCard(this.#line, setup);
    this.#stuck = new Stuck(this.#line, composer);
    this.#microphone = new Microphone(this.#line, composer, setup);
    onWordChosen((word) => this.#choose(word));
  }

  /** `shown` holds all the messages on the page, with the update's own. */
  follow({ messages, status, level, is_placing }, shown) {
    const last = shown.at(-1);
    const reply = status === "idle" && last?.role === "assistant" ? last : null;
    this.#stuck.follow(reply, { isPlacing: is_placing, hasTalked: shown.length > 1 });
    if (messages.length) this.#microphone.clear();
    // The two sockets keep no order between them.
    showCorrections(this.#mistakes, this.#setup.mistakeNames);
    if (level !== this.#level) this.#line.refresh();
    this.#level = level;
  }

  /** The summary links to a word as #word-MESSAGE-OFFSET. */
  openLinkedWord() {
    const [, message, at] = location.hash.match(/^#word-(\d+)-(\d+)$/) ?? [];
    const line = document.querySelector(`#messages > [data-id="${message}"] .text`);
    const word = line?.querySelector(`[data-at="${inUnits(line.textContent, Number(at))}"]`);
    if (!word) return;
    history.replaceState(null, "", location.pathname);
    word.click();
  }

  close() {
    this.#card.close();
    this.#microphone.stop();
    this.#stuck.follow(null, {});
    showStep(null);
  }

  #choose(word) {
    if (word.closest(".slip")) return openCorrection(word);
    const at = inPoints(word.closest(".text").textContent, Number(word.dataset.at));
    this.#card.show(word.textContent, { message: Number(word.closest(".bubble").dataset.id), at });
  }
}
