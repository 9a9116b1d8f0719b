// A sign-in card's QR code brings the learner's code after the #.

function takeCode() {
  if (!location.hash) return;
  document.getElementById("id_code").value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
}

takeCode();
addEventListener("hashchange", takeCode);
