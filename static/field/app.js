// Starts the app, locks and unlocks it, and draws the screen that the address names.
import { askToPersist, device, install, whenIdle } from "./device.js";
import { button, go, h, href, present, warn } from "./dom.js";
import { guardAgainstDoubleTaps, shieldNewScreen } from "../forms/double-tap.js";
import { draftAt } from "./drafts.js";
import { loadScripts } from "./forms.js";
import { chooseLanguage, chosenLanguage, fill, isUsedHere, keepLanguage, loadPack, pack, useNewWording, words } from "./pack.js";
import { personOf, referralsFor } from "./people.js";
import { check } from "./screens/check.js";
import { invite } from "./screens/invite.js";
import { people, today } from "./screens/lists.js";
import { choosePin, forgetPick, lockScreen } from "./screens/lock.js";
import { left, missed, personPage } from "./screens/person.js";
import { phone } from "./screens/phone.js";
import { changeSlip, diagnosis, endNeed, refer, referralPage } from "./screens/referral.js";
import { register } from "./screens/register.js";
import { result } from "./screens/result.js";
import { happened, undo, wrongPerson } from "./screens/undo.js";
import { speakScreen } from "./speech.js";
import { NotSaved } from "./storage/database.js";
import { upgrade } from "./storage/format-1.js";
import { countVisits } from "./storage/notebook.js";
import { whoIsSignedIn } from "./storage/vaults.js";
import { Syncer } from "./sync.js";

// Each wraps a screen, finds what its address names, and gives null if that has gone.
const ofPerson = (screen) => (context, personId, ...rest) => {
  const person = personOf(context.book, personId);
  return person ? screen({ ...context, person }, ...rest) : null;
};
const ofScreening = (screen) => ofPerson((context, id, ...rest) => {
  const screening = context.person.screenings.find((each) => each.id === id && each.form in pack.forms);
  return screening ? screen({ ...context, screening }, ...rest) : null;
});
// One that the first release queued was known by its screening, until the server gave it an id.
const ofSlip = (screen) => ofPerson((context, id) => {
  const slip = referralsFor(context.person).find(({ referral, screening }) => id === referral || id === screening);
  return slip ? screen({ ...context, slip }) : null;
});

const SCREENS = new Map(Object.entries({
  today, people, register, phone, check,
  person: ofPerson(personPage),
  details: ofPerson(register),
  missed: ofPerson(missed),
  left: ofPerson(left),
  result: ofScreening(result),
  wrong: ofScreening(wrongPerson),
  refer: ofPerson(refer),
  invite: ofPerson(invite),
  referral: ofSlip(referralPage),
  change: ofSlip(changeSlip),
  diagnosis: ofPerson(diagnosis),
  "no-need": ofPerson(endNeed),
  history: ofPerson(happened),
  undo: ofPerson(undo),
}));
// These follow what sync brings. The others may have something typed in them.
const LIVE = ["today", "person", "result", "referral", "history", "phone"];

const [header, main, footer] = ["header", "main", "footer"].map((tag) => document.querySelector(tag));
const otherTabs = new BroadcastChannel("field");
let book, syncer, session, shown;

function drawHeader() {
  async function switchTo(language) {
    if (!(await chooseLanguage(language))) return warn(words.language_needs_network);
    await book?.lastSave;
    draw();
  }
  // A programme may have many. During her work, only those in use take up room.
  const isListed = (code) => ["lock", "phone"].includes(shown) || isUsedHere(code);
  const others = Object.entries(pack.languages).filter(([code]) => code !== pack.language && isListed(code));
  header.replaceChildren(
    book ? h("a.count", { href: href("phone") }) : h("span.brand", "MemoryCheck"),
    h("div",
      others.map(([code, name]) => Object.assign(button("button", name, () => switchTo(code)), { lang: code })),
      book && button("button", words.lock, lock)),
  );
  footer.replaceChildren(...[pack.operator, pack.credit].filter(Boolean).map((line) => h("p", line)));
  drawCount();
}

function drawCount() {
  if (book) header.firstChild.textContent = fill(words.waiting, countVisits(book.outbox.keys()));
}

function unlockedScreen() {
  const context = { book, syncer, lock };
  const [name, ...parts] = book.note("sync").is_off ? ["phone"] : location.hash.slice(2).split("/");
  const content = SCREENS.get(name)?.(context, ...parts);
  return content ? [name, content] : ["today", today(context)];
}

async function draw() {
  if (!book || !location.hash.startsWith("#/check")) useNewWording();
  const locked = !book && ["lock", session ? choosePin(session, opened, giveUpSignIn) : await lockScreen(opened)];
  const [name, content] = book ? unlockedScreen() : locked;
  shown = name;
  drawHeader();
  main.replaceChildren(...present(content));
  main.dataset.screen = name;
  scrollTo(0, 0);
  const heading = main.querySelector("h1");
  heading.tabIndex = -1;
  (main.querySelector(".pin") ?? heading).focus({ preventScroll: true });
  shieldNewScreen();
  speakScreen();
}

// Back passes all the questions of a check that is done. The browser keeps only so many steps.
function followHistory() {
  const [name, personId, which] = location.hash.slice(2).split("/");
  if (!book || name !== "check" || draftAt(book, personId, which)) return draw();
  const steps = Math.min(history.state?.questions ?? 0, history.length - 2);
  go("person", personId);
  if (steps) history.go(-steps);
}

// Leaves the screen alone unless it would change, so that nothing moves under her finger.
function refresh() {
  if (!book) return;
  const isWaitingForSetup = shown === "register" && !main.querySelector("form");
  if (!LIVE.includes(shown) && !isWaitingForSetup && !book.note("sync").is_off) return;
  if (useNewWording()) drawHeader();
  const [name, content] = unlockedScreen();
  const fresh = h("div", content);
  if (name !== shown) draw();
  else if (fresh.textContent !== main.textContent) {
    main.querySelectorAll("details").forEach(({ open }, place) => fresh.querySelectorAll("details")[place]?.toggleAttribute("open", open));
    main.replaceChildren(...fresh.childNodes);
  }
}

async function opened(notebook) {
  // A full phone must still open, since sending is what frees it.
  await upgrade(notebook).catch((error) => error instanceof NotSaved || Promise.reject(error));
  [book, session] = [notebook, null];
  // Two tabs would each work from their own memory of the records.
  otherTabs.postMessage("unlocked");
  book.addEventListener("saved", drawCount);
  syncer = new Syncer(book);
  syncer.addEventListener("state", () => (!syncer?.isRunning || shown === "phone") && refresh());
  askToPersist();
  if (!device.isInstalled) install();
  draw();
}

async function lock() {
  if (!book) return;
  syncer.stop();
  const closed = book.close();
  book = syncer = null;
  forgetPick();
  main.replaceChildren();
  await draw();
  return closed;
}

async function noticeSignIn() {
  const found = await whoIsSignedIn();
  if (!found || book) return;
  session = found;
  if (found.language && !chosenLanguage()) await chooseLanguage(found.language);
  else if (found.language) keepLanguage(found.language);
  draw();
}

// The server offers a sign-in only once, so asking again ends it.
function giveUpSignIn() {
  session = null;
  whoIsSignedIn();
  return draw();
}

async function start() {
  await loadPack();
  if (!isSecureContext) return main.replaceChildren(h("h1", words.app), h("p.card.alert", words.needs_https));
  await loadScripts();
  addEventListener("unhandledrejection", ({ reason }) => warn(reason instanceof NotSaved ? words.not_saved : words.failed));
  addEventListener("hashchange", followHistory);
  addEventListener("redraw", draw);
  addEventListener("device", refresh);
  otherTabs.onmessage = lock;
  whenIdle(() => (session ? giveUpSignIn() : lock()));
  guardAgainstDoubleTaps();
  await draw();
  noticeSignIn();
  install();
}

start();
