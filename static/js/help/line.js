// The help socket, as questions and their answers.

import { Connection } from "../connection.js";

export class Line {
  #connection;
  #waiting = new Map();
  #unsent = [];
  #lastId = 0;

  constructor(socket, onUpdate) {
    const lost = () => {
      for (const { reject } of this.#waiting.values()) reject({ code: "help_failed" });
      this.#waiting.clear();
      this.#unsent = [];
    };
    this.#connection = new Connection({
      path: () => socket,
      onOpen: () => this.#unsent.splice(0).forEach((frame) => this.#connection.send(frame)),
      onFrame: (frame) => (frame.type === "update" ? onUpdate(frame) : this.#settle(frame)),
      onLost: lost,
      onGone: lost,
    });
  }

  /** Gives the result, or fails with a refusal's `code`. */
  ask(type, question = {}) {
    const frame = { type, id: ++this.#lastId, ...question };
    if (!this.#connection.send(frame)) this.#unsent.push(frame);
    return new Promise((resolve, reject) => this.#waiting.set(frame.id, { resolve, reject }));
  }

  refresh() {
    this.#connection.send({ type: "sync" });
  }

  #settle(frame) {
    if (frame.type === "ack") return;
    const asker = this.#waiting.get(frame.id);
    this.#waiting.delete(frame.id);
    if (frame.type === "answer") asker?.resolve(frame.result);
    else asker?.reject(frame);
  }
}
