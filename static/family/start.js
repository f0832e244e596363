// Runs on a family's every page. The rest of the engine is fetched only once a form is open.
/** @import { Screens } from "./types" */
import { guardAgainstDoubleTaps } from "../forms/double-tap.js";
import { askServer, leftovers, Outbox, untilItWorks } from "./outbox.js";
import * as page from "./page.js";

// Asked for together, or each would wait for the one that imports it.
const ENGINE = [
  ...["./journey.js", "./screens.js", "./progress.js"],
  ...["../forms/question.js", "../forms/answers.js", "../forms/branching.js", "../forms/words.js"],
];

/** @param {Event} event */
const isOfMain = (event) =>
  event.target instanceof Element && event.target.closest("main") !== null;

/** @param {string} id */
function templated(id) {
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById(id));
  return new DOMParser().parseFromString(template.innerHTML, "text/html");
}

/**
 * A form that is sent before the engine has come waits for it.
 * @type {(fetchScreens: () => Promise<Screens | null>, whenFetched?: (form: Screens) => void, urgent?: Document) => Promise<void>}
 */
async function run(fetchScreens, whenFetched, urgent) {
  /** @type {SubmitEvent | undefined} */
  let early;
  let isTouched = false;
  /** @param {Event} event */
  function noteTouch({ target }) {
    isTouched ||= target instanceof Element && target.closest("a, button, input, select") !== null;
  }
  for (const type of ["input", "click"]) addEventListener(type, noteTouch, true);
  /** @param {SubmitEvent} event */
  function hold(event) {
    if (!isOfMain(event)) return;
    event.preventDefault();
    early = event;
    if (!navigator.onLine) page.sayNoSignal();
    // Help cannot wait for a signal.
    const signs = /** @type {HTMLElement} */ (event.target).querySelector(
      "[name=urgent_signs]:checked:not([value=none])",
    );
    if (signs && urgent) document.querySelector("main")?.prepend(...urgent.body.childNodes);
    if (signs) scrollTo(0, 0);
  }
  addEventListener("submit", hold, true);
  const fetching = untilItWorks(fetchScreens, () => early && page.sayNoSignal());
  // A browser does not try a module twice, so after a failure the pages go on as without scripts.
  const modules = Promise.all(ENGINE.map((name) => import(name))).catch(() => []);
  const [form, [engine]] = await Promise.all([fetching, modules]);
  removeEventListener("submit", hold, true);
  page.say("");
  if (form) whenFetched?.(form);
  if (form && engine)
    new engine.Journey(form, new Outbox(form.root), page).adopt(
      location.pathname.split("/").slice(-2)[0],
      isTouched,
    );
  if (early?.submitter?.isConnected) early.submitter.click();
}

/** @param {SubmitEvent} event The first question is in the home page, so it comes at once. */
function start(event) {
  const [form, button] = /** @type {[HTMLFormElement, HTMLButtonElement]} */ ([
    event.target,
    event.submitter,
  ]);
  if (button?.name !== "reason") return;
  event.preventDefault();
  const [address, body, urgent] = [location.pathname, new FormData(form), templated("urgent-now")];
  body.set(button.name, button.value);
  history.pushState(null, "", address);
  const goBack = () => location.pathname === address && location.reload();
  addEventListener("popstate", goBack);
  page.show(templated("first-screen"));
  /** @param {Screens} screens */
  function settleIn({ markup, root, steps }) {
    page.frame(new DOMParser().parseFromString(markup.page, "text/html"));
    page.setAddress(`${root}${steps[0].slug}/`, "replace");
  }
  run(() => askServer(address, { method: "POST", body }), settleIn, urgent);
}

/** @param {Outbox} outbox What is shown may lack what a closed tab had not sent. */
async function sendLeftover(outbox) {
  let refusal = "";
  outbox.onChange = (reply) => {
    refusal ||= reply?.refused ?? "";
  };
  await outbox.send();
  const link = outbox.root.split("/").slice(0, 3).join("/");
  if (!location.pathname.startsWith(`${link}/`)) return;
  if (refusal) page.warn(refusal);
  else location.assign(`${link}/`);
}

/** Safari before 15.4 does not tell, so the engine would take no answer there. */
function tellsWhichButton() {
  const form = document.body.appendChild(document.createElement("form"));
  const button = form.appendChild(document.createElement("button"));
  let tells = false;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    tells = event.submitter === button;
  });
  button.click();
  form.remove();
  return tells;
}

/** As site.css does when scripts are off: a page that has just come ignores a second tap. */
function settlePlainPage() {
  document.body.style.pointerEvents = "none";
  setTimeout(() => document.body.style.removeProperty("pointer-events"), 500);
}

guardAgainstDoubleTaps();
const root = document.querySelector("[data-root]")?.getAttribute("data-root") ?? undefined;
for (const outbox of leftovers(root)) sendLeftover(outbox);
if (!tellsWhichButton()) settlePlainPage();
else if (root) run(() => askServer(`${root}screens/`));
else addEventListener("submit", start);
