// Making a referral, its slip, and what came of it.
import { plainLine } from "../../forms/answers.js";
import { showErrors } from "../../forms/question.js";
import { addDays } from "../dates.js";
import { backTo, button, go, goOn, h, href, input, oneAtATime, radios, taps } from "../dom.js";
import { pack, rules, words } from "../pack.js";
import { isNeed, referralDays } from "../pathway/steps.js";
import { historyFor, personOf, referralsFor } from "../people.js";
import { randomBytes } from "../storage/sealing.js";
import { heading, record, reviewInWords, stepList } from "./person.js";
import { slipCard } from "./slip.js";

const newCode = () =>
  Array.from(randomBytes(rules.CODE_LENGTH), (byte) => rules.CODE_SIGNS[byte % rules.CODE_SIGNS.length]).join("");

const reasonInput = (label) => input("reason", label, { tag: "textarea", rows: 3, maxlength: rules.LONGEST_REASON });

// Asks for the place and the day, and gives them to `save`.
function slipForm(book, person, slip, needsReason, save) {
  const facilities = book.setup.facilities.filter(({ site }) => site === book.siteOf(person).id);
  const today = book.today(person);

  function submit({ target: form }) {
    const { facility, due_on, reason = "" } = Object.fromEntries(new FormData(form));
    const isSoon = (slip.code && due_on === slip.due_on) || (due_on >= today && due_on <= addDays(today, rules.FURTHEST_DAYS));
    const errors = { reason: needsReason && !plainLine(reason) && words.give_reason, facility: facilities.length && !facility && words.choose };
    if (showErrors(form, { ...errors, due_on: !isSoon && words.bad_day })) return;
    const place = facilities.find(({ id }) => id === Number(facility));
    return save({ facility: place?.id ?? null, facility_name: place?.name ?? "", due_on }, plainLine(reason));
  }

  return h("form", { novalidate: true, onsubmit: oneAtATime(submit) },
    needsReason && reasonInput(words.why_refer),
    facilities.length
      ? radios("facility", words.facility, facilities.map(({ id, name }) => [id, name]), facilities.length === 1 ? facilities[0].id : slip.facility)
      : h("p.card.notice", words.no_facilities),
    input("due_on", words.due_on, { tag: "input", type: "date", value: slip.due_on, min: today }),
    h("button.button", words.save));
}

// She can always refer. She gives a reason when nothing else calls for a doctor.
export function refer({ book, person }, screeningId, isInvited) {
  const { steps, checks } = historyFor(person);
  const unreferred = steps.find((step) => isNeed(step) && !step.referral);
  const screening = unreferred?.screening ?? (checks.has(screeningId) ? screeningId : null);
  const needsReason = !steps.some((step) => isNeed(step) || (isInvited && step.step === "invite"));
  const waiting = !unreferred && steps.filter((step) => isNeed(step) && step.referral);

  async function save(slip, reason) {
    // Referring them on changed advice is telling them of it.
    const told = steps.filter((step) => step.step === "tell" && step.screening === screening && step.why !== "undone")
      .map(() => [person, { kind: "told", screening, value: checks.get(screening).advised.advice }]);
    const [id] = await book.queueAll([[person, { kind: "referred", screening, ...slip, code: newCode(), reason }], ...told]);
    go("referral", person.id, id);
  }

  return [
    isInvited ? backTo("invite", person.id) : screeningId ? backTo("result", person.id, screeningId) : backTo("person", person.id),
    heading(person, isInvited ? pack.tasks.invite : words.refer),
    waiting.length > 0 && [h("p", words.already_referred), stepList(book, person, waiting)],
    slipForm(book, person, { due_on: addDays(book.today(person), referralDays(steps)) }, needsReason, save),
    unreferred && endNeedLink(person),
  ];
}

export function changeSlip({ book, person, slip }) {
  async function save(changed) {
    const isRejected = [...book.outbox.values()].some(({ rejected, record: sent }) => rejected && (sent.referral ?? sent.id) === slip.referral);
    const isSame = changed.facility === slip.facility && changed.due_on === slip.due_on && !slip.outcome && !isRejected;
    if (!isSame) await book.queue(person, { kind: "referral_changed", referral: slip.referral, ...changed });
    go("referral", person.id, slip.referral);
  }
  return [backTo("referral", person.id, slip.referral), heading(person, words.change_slip), slipForm(book, person, slip, false, save)];
}

export function referralPage({ book, person, slip }) {
  const { referral, outcome } = slip;
  const step = historyFor(person).steps.find((each) => each.referral === referral && isNeed(each));
  const isAwaited = step && step.step !== "find_out";

  async function followUp(value) {
    const fields = { kind: "followed_up", referral, value };
    if (value !== "attended") return record(book, person, fields);
    await book.queue(person, fields);
    goOn("diagnosis", person.id, referral);
  }

  return [
    backTo("person", person.id),
    heading(person, words.slip),
    isAwaited && h("p", words.copy_slip),
    slipCard(book, person, slip, isAwaited),
    h("a.button", { href: href("today") }, words.done),
    h("h2", words.what_happened),
    slip.reason && h("p.note", slip.reason),
    (outcome || !step) && h("div.card", outcome ? reviewInWords(outcome) : words.slip_closed),
    isAwaited ? taps(pack.choices.followed_up, followUp) : !outcome?.signed && h("a.button.quiet", { href: href("diagnosis", person.id, referral) }, words.diagnosis),
    h("div.links",
      isAwaited && h("a.link", { href: href("change", person.id, referral) }, words.change_slip),
      h("a.link", { href: href("history", person.id) }, words.undo_something),
      step && [h("a.link", { href: href("left", person.id) }, words.left), endNeedLink(person)]),
  ];
}

export function diagnosis({ book, person }, referral = null) {
  if (referral && !referralsFor(person).some((slip) => slip.referral === referral)) return null;
  const save = (value) => (value === "unknown" ? go("today") : record(book, personOf(book, person.id) ?? person, { kind: "finding", referral, value }));
  const options = { ...pack.choices.finding, unknown: words.not_known_yet };
  return [referral ? backTo("referral", person.id, referral) : backTo("person", person.id), heading(person, words.diagnosis), h("p.hint", words.from_the_slip), taps(options, save, false)];
}

const needsOf = (person) => historyFor(person).steps.filter(isNeed);

function endNeedLink(person) {
  const isKnownToServer = needsOf(person).every(({ fact }) => !person.facts.find(({ id }) => id === fact).isStandIn);
  return isKnownToServer && h("a.link", { href: href("no-need", person.id) }, words.no_need);
}

export function endNeed({ book, person }) {
  const needs = needsOf(person);
  function submit({ target: form }) {
    const reason = plainLine(form.elements.reason.value);
    if (showErrors(form, { reason: !reason && words.give_reason })) return;
    return record(book, person, { kind: "need_ended", reason, facts: needs.map(({ fact }) => fact) });
  }
  return needs.length > 0 && [
    backTo("person", person.id),
    heading(person, words.no_need),
    h("p", words.no_need_hint),
    stepList(book, person, needs),
    h("form", { novalidate: true, onsubmit: oneAtATime(submit) }, reasonInput(words.why_no_need), h("button.button", words.save)),
  ];
}
