// The messages that the server has not acknowledged, oldest first.

import { recall, remember } from "./storage.js";

export class Outbox {
  messages = recall("outbox", []);

  add(text) {
    // crypto.randomUUID is missing over plain HTTP on a local network.
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.#keep([...this.messages, { id, text }]);
  }

  settle(id) {
    if (this.messages.some((message) => message.id === id)) {
      this.#keep(this.messages.filter((message) => message.id !== id));
    }
  }

  takeTexts() {
    const texts = this.messages.map(({ text }) => text);
    this.#keep([]);
    return texts;
  }

  #keep(messages) {
    this.messages = messages;
    remember("outbox", messages);
  }
}
