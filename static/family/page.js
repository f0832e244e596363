// Does for a screen that a script draws what the browser does for a page that it loads.
/** @import { Outbox } from "./outbox.js" */
import { shieldNewScreen } from "../forms/double-tap.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const status = /** @type {HTMLElement} */ (document.querySelector("#saving"));
/** @type {HTMLFormElement | undefined} */
let submitted;
// Counts what was asked for, so that a page that had to wait does not open over a later choice.
let wishes = 0;

/** @param {string} text Quietly, at the foot of the screen. */
export function say(text) {
  if (status.textContent !== text) status.textContent = text;
}

export const sayNoSignal = () => say(status.dataset.noSignal ?? "");

/** @param {string} text Above the screen. */
export function warn(text) {
  const note = Object.assign(document.createElement("p"), {
    className: "card alert",
    textContent: text,
  });
  note.setAttribute("role", "alert");
  main.querySelector("p.alert")?.remove();
  main.prepend(note);
  scrollTo(0, 0);
}

/** @param {string} text Nothing more can be answered. */
export function stop(text) {
  const heading = Object.assign(document.createElement("h1"), { textContent: text, tabIndex: -1 });
  main.replaceChildren(heading);
  heading.focus();
}

/** @param {Document} page The header and footer, whose links belong to one family. */
export function frame(page) {
  for (const part of ["header", "footer"]) {
    const fresh = page.querySelector(part);
    if (fresh) document.querySelector(part)?.replaceChildren(...fresh.childNodes);
  }
}

/** @type {(address: string, how: "push" | "replace") => void} */
export function setAddress(address, how) {
  history[how === "push" && address !== location.pathname ? "pushState" : "replaceState"](
    null,
    "",
    address,
  );
  document.querySelector("header [name=next]")?.setAttribute("value", address);
}

/** @type {(page: Document, address?: string, how?: "push" | "replace", complete?: () => void) => void} */
export function show(page, address, how = "push", complete) {
  wishes += 1;
  const scripts = [...page.querySelectorAll("main script")];
  main.replaceChildren(...(page.querySelector("main") ?? page.body).childNodes);
  complete?.();
  // A script that was parsed elsewhere does not run.
  for (const script of scripts) import(script.getAttribute("src") ?? "");
  if (address) setAddress(address, how);
  document.title = page.title || document.title;
  scrollTo(0, 0);
  Object.assign(main.querySelector("h1") ?? main, { tabIndex: -1 }).focus({ preventScroll: true });
  shieldNewScreen();
}

/** Calls off a page that is waiting to open. */
export function stay() {
  wishes += 1;
}

/** @type {(outbox: Outbox | undefined, go: () => void) => Promise<void>} Once all is saved and there is a signal. */
export async function leave(outbox, go) {
  wishes += 1;
  const wish = wishes;
  if (!navigator.onLine || outbox?.isFailing) sayNoSignal();
  await outbox?.send();
  if (!navigator.onLine)
    await new Promise((resolve) => addEventListener("online", resolve, { once: true }));
  if (wish === wishes) go();
}

/** @type {(outbox: Outbox | undefined, form: HTMLFormElement, button?: HTMLButtonElement) => void} As without scripts. */
export function submit(outbox, form, button) {
  leave(outbox, () => {
    const { name = "", value = "" } = button ?? {};
    if (name)
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    submitted = form;
    form.submit();
  });
}

/** @param {HTMLFormElement} form */
export const isSubmitting = (form) => form === submitted;
