// The second half of a double tap would land, unseen, on whatever the first brought under her
// finger. So a tap leaves an invisible shield on its spot for a moment. Other spots work at once.
const AFTER_TAP = 500;
const AFTER_DRAWING = 300;
// On a slow phone she may tap again just as the next screen comes, long after the first tap.
const LONGEST_WAIT = 3000;
const REACH = 40;

const shield = Object.assign(document.createElement("div"), { className: "shield", hidden: true });
let tappedAt = -LONGEST_WAIT;
let timer = 0;

/** @param {number} milliseconds */
function raise(milliseconds) {
  shield.hidden = false;
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    shield.hidden = true;
  }, milliseconds);
}

/** @param {MouseEvent} event */
function noteTap({ target, detail, clientX, clientY }) {
  const isByKeyboard = detail === 0;
  if (isByKeyboard || !(target instanceof Element)) return;
  if (!target.closest("a, button, [value=none]")) return;
  tappedAt = performance.now();
  shield.style.inset = `${clientY - REACH}px auto auto ${clientX - REACH}px`;
  raise(AFTER_TAP);
}

export function guardAgainstDoubleTaps() {
  shield.style.width = shield.style.height = `${2 * REACH}px`;
  // Focus stays where the new screen put it.
  shield.addEventListener("mousedown", (event) => event.preventDefault());
  document.body.append(shield);
  addEventListener("click", noteTap, true);
}

export function shieldNewScreen() {
  const waited = performance.now() - tappedAt;
  if (waited < LONGEST_WAIT) raise(Math.max(AFTER_TAP - waited, AFTER_DRAWING));
}
