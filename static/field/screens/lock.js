// The screens of a locked phone. Each calls `opened` with her notebook.
import { plainDigits } from "../../forms/answers.js";
import { showErrors } from "../../forms/question.js";
import { button, h, input, oneAtATime, redraw, warn } from "../dom.js";
import { fill, rules, words } from "../pack.js";
import { allVaults } from "../storage/database.js";
import { enrol, saveRescueFile, unlock, waitingIn } from "../storage/vaults.js";

const SIGN_IN = "/staff/login/?next=/field/";
const RUNS = "0123456789 9876543210";

let pickedId;

// Not type="password", which a shared phone's browser would offer to remember.
const pinInput = (name, label) => input(name, label, { tag: "input.pin", inputmode: "numeric", maxlength: 6 });
const pinIn = (form, name) => plainDigits(form.elements[name].value);

function pinError(pin) {
  if (!/^\d{6}$/.test(pin)) return words.pin_six_digits;
  return new Set(pin).size === 1 || RUNS.includes(pin) ? words.pin_too_easy : "";
}

// With no network, a link would leave the app for the browser's error page.
export const signIn = (tag, label) => button(tag, label, async () => {
  const isReachable = await fetch(SIGN_IN, { method: "HEAD", redirect: "manual" }).then(({ status }) => status < 500, () => false);
  isReachable ? location.assign(SIGN_IN) : warn(words.needs_network);
});

export function choosePin(session, opened, giveUp) {
  async function submit({ target: form }) {
    const pin = pinIn(form, "pin");
    if (showErrors(form, { pin: pinError(pin), again: pin !== pinIn(form, "again") && words.pins_differ })) return;
    const book = await enrol(session, pin);
    if (book) return opened(book);
    showErrors(form, { pin: words.sign_in_again });
  }
  return [
    h("h1", h("span.lead", session.name), " ", words.choose_pin),
    h("p.hint", words.pin_hint),
    h("form", { onsubmit: oneAtATime(submit) }, pinInput("pin", words.pin), pinInput("again", words.pin_again), h("button.button", words.save)),
    button("button.link", words.someone_else, giveUp),
  ];
}

function enterPin(vault, opened) {
  async function submit({ target: form }) {
    const pin = pinIn(form, "pin");
    if (showErrors(form, { pin: !/^\d{6}$/.test(pin) && words.pin_six_digits })) return;
    const book = await unlock(vault, pin);
    if (book) return opened(book);
    if (!vault.wrapped) return redraw();
    form.reset();
    showErrors(form, { pin: fill(words.wrong_pin, rules.PIN_TRIES - vault.tries) });
  }
  const whenFull = ({ target }) => target.value.length === target.maxLength && target.form.requestSubmit();
  return h("form", { onsubmit: oneAtATime(submit), oninput: whenFull }, pinInput("pin", words.pin), h("button.button", words.open));
}

function pick(vault) {
  pickedId = vault?.id;
  redraw();
}

export const forgetPick = () => (pickedId = undefined);

export async function lockScreen(opened) {
  const vaults = await allVaults();
  const counts = await Promise.all(vaults.map(waitingIn));
  const waiting = (vault) => fill(words.waiting, counts[vaults.indexOf(vault)]);
  const vault = vaults.length === 1 ? vaults[0] : vaults.find(({ id }) => id === pickedId);
  if (!vaults.length) return [h("h1", words.app), h("p", words.sign_in_first), signIn("button.button", words.sign_in)];
  if (!vault) {
    return [
      h("h1", words.who),
      vaults.map((each) => button("button.button.quiet", [each.name, h("small", waiting(each))], () => pick(each))),
      signIn("button.link", words.someone_else),
    ];
  }
  return [
    h("h1", h("span.lead", vault.name), " ", words.enter_pin),
    vault.wrapped ? enterPin(vault, opened) : h("p.card.alert", words.no_tries_left),
    h("p.count", waiting(vault)),
    h("div.links",
      signIn("button.link", words.forgot_pin),
      vaults.length > 1 ? button("button.link", words.someone_else, () => pick()) : signIn("button.link", words.someone_else),
      counts[vaults.indexOf(vault)] > 0 && button("button.link", words.rescue, () => saveRescueFile(vault))),
  ];
}
