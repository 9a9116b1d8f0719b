export function copyOf(template) {
  return document.getElementById(template).content.firstElementChild.cloneNode(true);
}
