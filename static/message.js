// Hands a prepared message to the phone's share sheet or clipboard, where the browser has them.

/** @param {Element} message */
function offer(message) {
  const part = (/** @type {string} */ selector) =>
    /** @type {HTMLElement} */ (message.querySelector(selector));
  const [share, copy, status] = ["[data-share]", "[data-copy]", "[data-copied]"].map(part);
  const text = Array.from(part(".copy").children, (line) => line.textContent).join("\n\n");
  const select = () => getSelection()?.selectAllChildren(part(".copy"));

  share.hidden = !navigator.share;
  share.addEventListener("click", () => navigator.share({ text }).catch(select));
  copy.hidden = !navigator.clipboard;
  copy.addEventListener("click", () =>
    navigator.clipboard.writeText(text).then(() => {
      status.textContent = status.dataset.copied ?? "";
    }, select),
  );
}

document.querySelectorAll("[data-message]").forEach(offer);
