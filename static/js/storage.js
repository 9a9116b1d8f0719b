// Per-tab storage: it outlives a reload, but the next learner at a shared computer sees nothing.

const keyOf = (name) => `${location.pathname}#${name}`;

export function recall(name, fallback) {
  try {
    return JSON.parse(sessionStorage.getItem(keyOf(name))) ?? fallback;
  } catch {
    return fallback;
  }
}

export function remember(name, value) {
  try {
    sessionStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {
    // Storage is off or full. The page still holds the value.
  }
}
