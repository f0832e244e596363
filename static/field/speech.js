// Reads a screen aloud. Android calls every voice local, even one that sends its text to a server.
// So a name or an answer is never spoken, and a result only while the phone has no network.
import { h } from "./dom.js";
import { pack, words } from "./pack.js";
import { picture } from "./pictures.js";

const SAME_FOR_EVERYONE = "[data-step]:not([data-confidential]) :is(h1, .option, .field > label), [data-spoken=always]";
const PRIVATE = "[data-spoken=offline]";

const voice = () =>
  window.speechSynthesis?.getVoices().find(({ lang, localService }) =>
    localService && lang.toLowerCase().split(/[-_]/)[0] === pack.language.split("-")[0]);

const isOn = () => localStorage.getItem("read aloud") === "on";

function explain(why) {
  document.querySelector(".unspoken")?.remove();
  if (why) document.querySelector(".speak")?.parentNode.after(h("p.hint.unspoken", { role: "status" }, why));
}

function say(element) {
  const copy = element.cloneNode(true);
  // The mark on the answer that was chosen.
  copy.querySelector("small")?.remove();
  const onerror = ({ error }) => ["canceled", "interrupted", "not-allowed"].includes(error) || explain(words.no_voice);
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(copy.textContent), { voice: voice(), lang: voice().lang, onerror }));
}

export function speakScreen() {
  if (!voice()) return;
  speechSynthesis.cancel();
  explain(isOn() && navigator.onLine && document.querySelector(PRIVATE) && words.spoken_offline);
  if (isOn()) document.querySelectorAll(navigator.onLine ? SAME_FOR_EVERYONE : `${SAME_FOR_EVERYONE}, ${PRIVATE}`).forEach(say);
}

// It stays on from screen to screen.
export function readAloudSwitch() {
  function toggle({ currentTarget }) {
    localStorage.setItem("read aloud", isOn() ? "off" : "on");
    currentTarget.setAttribute("aria-pressed", isOn());
    speakScreen();
  }
  return voice() && h("button.link.speak", { type: "button", "aria-pressed": String(isOn()), onclick: toggle }, picture("speak"), words.read_aloud);
}

for (const change of ["online", "offline"]) addEventListener(change, () => document.querySelector(PRIVATE) && speakScreen());
// Asking is what makes Chrome load its voices.
window.speechSynthesis?.getVoices();
