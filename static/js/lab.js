// The lab page: fetches the results again for as long as more are to come.

const POLL_MS = 1000;
const results = document.getElementById("results");
let shown;

while (results.querySelector("[data-running]")) {
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  const response = await fetch(results.dataset.address).catch(() => null);
  // Signed out meanwhile.
  if (response?.redirected) location.reload();
  if (!response?.ok || response.redirected) continue;
  const html = await response.text();
  if (html !== shown) results.innerHTML = shown = html;
}
