// A websocket that comes back by itself.

const NOT_FOUND = 4404;
const FIRST_RETRY_MS = 300;
const LONGEST_RETRY_MS = 5000;
const ANSWER_MS = 10000;
const QUIET_MS = 20000;

export class Connection {
  #socket = null;
  #timer;
  #retryMs = FIRST_RETRY_MS;
  #gone = false;
  #page;

  /** `page` has path(), onOpen(), onFrame(frame), onLost() and onGone(). */
  constructor(page) {
    this.#page = page;
    this.#connect();
    addEventListener("online", () => this.#check());
    document.addEventListener("visibilitychange", () => document.hidden || this.#check());
  }

  /** Returns false if there is no open socket to send on. */
  send(frame) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(frame));
    // The server answers every frame. A phone's dead socket can look open for minutes.
    this.#after(ANSWER_MS, () => this.#drop());
    return true;
  }

  #connect() {
    const url = new URL(this.#page.path(), location.href.replace(/^http/, "ws"));
    const socket = (this.#socket = new WebSocket(url));
    socket.onopen = () => this.#page.onOpen();
    socket.onclose = ({ code }) => this.#drop(code);
    socket.onmessage = ({ data }) => {
      this.#retryMs = FIRST_RETRY_MS;
      this.#after(QUIET_MS, () => this.#check());
      this.#page.onFrame(JSON.parse(data));
    };
    this.#after(ANSWER_MS, () => this.#drop());
  }

  #check() {
    if (this.#socket) this.send({ type: "sync" });
    else if (!this.#gone) this.#connect();
  }

  #drop(code) {
    const socket = this.#socket;
    socket.onopen = socket.onmessage = socket.onclose = this.#socket = null;
    socket.close();
    this.#gone = code === NOT_FOUND;
    if (this.#gone) {
      clearTimeout(this.#timer);
      this.#page.onGone();
      return;
    }
    // The random part keeps a whole class from coming back in the same instant.
    this.#after(this.#retryMs * (0.5 + Math.random() / 2), () => this.#connect());
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
    this.#page.onLost();
  }

  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }
}
