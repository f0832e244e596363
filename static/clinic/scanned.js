// A slip's QR code is this page's address, with the code after the "#", which no server logs.
const form = /** @type {HTMLFormElement} */ (document.getElementById("look-up"));
const box = /** @type {HTMLInputElement} */ (form.elements.namedItem("code"));

function lookUp() {
  const code = location.hash.slice(1);
  if (!/^[0-9A-Z]{4,8}$/.test(code)) return;
  history.replaceState(null, "", location.pathname);
  box.value = code;
  form.submit();
}

addEventListener("hashchange", lookUp);
lookUp();
