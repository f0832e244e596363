// Builds elements. Whatever is given as a child stays text.
import { words } from "./pack.js";
import { picture } from "./pictures.js";

// `tag` may carry classes, as in "a.button.quiet". Children that are null or false are left out.
export function h(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = ["svg", "rect"].includes(name)
    ? document.createElementNS("http://www.w3.org/2000/svg", name)
    : document.createElement(name);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value || value === 0) element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export const href = (...parts) => `#/${parts.join("/")}`;

// Leaves no step in the history, so that Back does not return to a form that is done with.
export function go(...parts) {
  history.replaceState(null, "", href(...parts));
  redraw();
}

// Counts the screens of one check, so that Back can pass them all once the check is done.
export function goOn(...parts) {
  const questions = parts[0] === "check" ? (history.state?.questions ?? 0) + 1 : 0;
  history.pushState({ questions }, "", href(...parts));
  redraw();
}

export const redraw = () => dispatchEvent(new Event("redraw"));

// A second tap while the first is being saved does nothing.
export function oneAtATime(action) {
  let isBusy = false;
  return async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    try {
      await action(event);
    } finally {
      isBusy = false;
    }
  };
}

export const button = (tag, label, action) =>
  h(tag, { type: "button", onclick: oneAtATime(action) }, label);

// Pictured answers that each take one tap.
export function taps(labels, action, isPictured = true) {
  const choose = oneAtATime((event) => action(event.currentTarget.value));
  const option = ([value, label]) => h("button.option", { value, onclick: choose }, isPictured && picture(value), label);
  return h("div", Object.entries(labels).map(option));
}

const notes = (name, hint) => h("div", { id: `id_${name}-notes` }, hint && h("p.hint", hint));

// These two have the markup of the site's own questions.
export function input(name, label, { hint, tag = "input.wide", ...attributes } = {}, ...children) {
  const id = `id_${name}`;
  const usual = { id, name, autocomplete: "off", "aria-describedby": `${id}-notes` };
  const control = h(tag, { ...usual, ...attributes }, children);
  return h("div.field", h("label", { for: id }, label), notes(name, hint), control);
}

export function radios(name, label, options, chosen) {
  const option = ([value, text]) => {
    const checked = String(value) === String(chosen);
    return h("label.option", h("input", { type: "radio", name, value, checked }), h("span", text));
  };
  const attributes = { id: `id_${name}`, "aria-describedby": `id_${name}-notes` };
  return h("fieldset.field", attributes, h("legend", label), notes(name), options.map(option));
}

export const backTo = (...parts) => h("a.link", { href: href(...parts) }, words.back);

export const table = (rows) =>
  h("table.answers", h("tbody", rows.map(([heading, value]) =>
    h("tr", h("th", { scope: "row" }, heading), h("td", value)))));

export function download(blob, name) {
  const url = URL.createObjectURL(blob);
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export function warn(message) {
  document.querySelector(".trouble")?.remove();
  document.querySelector("main").prepend(h("p.card.alert.trouble", { role: "alert" }, message));
  scrollTo(0, 0);
}
