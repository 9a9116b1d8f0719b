// Speaking a message. Its text goes into the box, and the learner sends it.

import { showCase, showProblem } from "./cases.js";
import { hush } from "./voice.js";
import { asWav } from "./wav.js";

// Small enough for a slow link to carry before the socket is taken for dead.
const PIECE_BYTES = 48_000;

const button = document.getElementById("speak");
const panel = document.getElementById("speech");
const clock = document.getElementById("speech-clock");

export class Microphone {
  #line;
  #composer;
  #limits;
  #recorder = null;
  #isBusy = false;

  constructor(line, composer, limits) {
    this.#line = line;
    this.#composer = composer;
    this.#limits = limits;
    button.disabled = false;
    button.addEventListener("click", () => (this.#isBusy ? this.stop() : this.#take()));
    document.getElementById("composer").addEventListener("input", () => this.clear());
  }

  stop() {
    this.#recorder?.stop();
  }

  clear() {
    if (!this.#isBusy) showCase(panel, null);
  }

  async #take() {
    if (!isSecureContext) return showCase(panel, "insecure");
    this.#isBusy = true;
    try {
      hush();
      const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => null);
      if (!stream) return showCase(panel, "no-microphone");
      const recorded = await this.#record(stream);
      showCase(panel, "waiting");
      // A recording that was stopped at once has nothing to decode.
      const wav = await asWav(recorded, this.#limits).catch(() => null);
      const text = wav && (await this.#transcribe(wav));
      if (text) this.#composer.offer(text);
      showCase(panel, text ? "heard" : "silence");
    } catch (refusal) {
      showProblem(panel, refusal);
    } finally {
      this.#isBusy = false;
    }
  }

  async #record(stream) {
    let left = this.#limits.maxSeconds;
    clock.textContent = left;
    const timer = setInterval(() => (--left ? (clock.textContent = left) : this.stop()), 1000);
    try {
      const recorder = (this.#recorder = new MediaRecorder(stream));
      recorder.start();
      button.setAttribute("aria-pressed", true);
      showCase(panel, "recording");
      return await new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
    } finally {
      clearInterval(timer);
      for (const track of stream.getTracks()) track.stop();
      button.setAttribute("aria-pressed", false);
      this.#recorder = null;
    }
  }

  async #transcribe(wav) {
    for (let at = 0; at < wav.length; at += PIECE_BYTES) {
      const data = btoa(String.fromCharCode(...wav.subarray(at, at + PIECE_BYTES)));
      await this.#line.ask("audio", { at, data });
    }
    return this.#line.ask("transcribe");
  }
}
