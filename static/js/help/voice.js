// Reading aloud. A voice that is not local would send the text to its maker, so none is used.

const SLOW_RATE = 0.65;
const voices = () => globalThis.speechSynthesis?.getVoices() ?? [];

// Some browsers load their voices only when first asked.
voices();
addEventListener("pagehide", hush);

/** Returns false if the device has no English voice of its own. */
export function readAloud(text, { slowly = false } = {}) {
  const english = voices().filter(({ localService, lang }) => localService && /^en\b|^en_/i.test(lang));
  const voice = english.find((one) => one.default) ?? english[0];
  if (!voice) return false;
  hush();
  const speech = new SpeechSynthesisUtterance(text);
  speechSynthesis.speak(Object.assign(speech, { voice, lang: voice.lang, rate: slowly ? SLOW_RATE : 1 }));
  return true;
}

export function hush() {
  globalThis.speechSynthesis?.cancel();
}
