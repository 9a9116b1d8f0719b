// The box that the learner writes in.

import { recall, remember } from "./storage.js";

const COMPOSING_KEY_CODE = 229;
const COUNT_FROM = 0.9;

const form = document.getElementById("composer");
const box = document.getElementById("text");
const send = document.getElementById("send");
const count = document.getElementById("count");
const refusal = document.getElementById("refusal");

// Code points, as the server counts.
const lengthOf = (text) => [...text.trim()].length;

export class Composer {
  #limit;
  #refusals;
  #suggested;

  constructor({ maxCharacters, refusals }, onSend) {
    this.#limit = maxCharacters;
    this.#refusals = refusals;
    this.#write(box.value || recall("draft", ""));

    box.addEventListener("input", () => this.#changed());
    box.addEventListener("keydown", (event) => {
      // Safari ends a composition before the keydown of the Enter that confirmed it.
      const composing = event.isComposing || event.keyCode === COMPOSING_KEY_CODE;
      if (event.key !== "Enter" || event.shiftKey || composing) return;
      event.preventDefault();
      send.click();
    });
    // If the button took the focus, a phone's keyboard would close after each message.
    send.addEventListener("mousedown", (event) => event.preventDefault());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const text = box.value.trim();
      if (!text) return this.#explain("empty");
      if (lengthOf(text) > this.#limit) return this.#explain("too_long");
      this.#write("");
      onSend(text);
    });
    // On a phone the keyboard would cover the bot's first message.
    if (matchMedia("(pointer: fine)").matches) box.focus();
  }

  giveBack(texts, code) {
    this.#write([...texts, box.value].filter(Boolean).join("\n"));
    this.#explain(code);
  }

  /** Adds to what the learner has written, and leaves the sending to them. */
  offer(text) {
    if (box.readOnly) return;
    this.#write([box.value.trimEnd(), text].filter(Boolean).join(" "));
    box.focus();
  }

  /** Like `offer`, but it takes the place of a suggestion that the learner has not touched. */
  suggest(text) {
    if (box.value === this.#suggested) this.#write("");
    this.offer(text);
    this.#suggested = text;
  }

  close() {
    box.readOnly = send.disabled = true;
  }

  #explain(code) {
    refusal.textContent = this.#refusals[code];
    refusal.hidden = false;
  }

  #write(text) {
    box.value = text;
    this.#changed();
  }

  #changed() {
    remember("draft", box.value);
    refusal.hidden = true;
    const length = lengthOf(box.value);
    count.hidden = length < this.#limit * COUNT_FROM;
    count.textContent = count.hidden ? "" : `${length} / ${this.#limit}`;
    count.classList.toggle("over", length > this.#limit);
    box.style.blockSize = "auto";
    box.style.blockSize = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
  }
}
