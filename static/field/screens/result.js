// A result: what to say and do, then why. The figures are folded away.
import { inWords } from "../../forms/answers.js";
import { basis } from "../charts.js";
import { sayDay } from "../dates.js";
import { backTo, button, download, h, href, redraw, table, warn } from "../dom.js";
import { checkRecord } from "../drafts.js";
import { fill, pack, rules, words } from "../pack.js";
import { reviewState } from "../pathway/standing.js";
import { isNeed } from "../pathway/steps.js";
import { historyFor, isInNeed, mismatches, referralsFor } from "../people.js";
import { assess, explain } from "../scoring/assess.js";
import { readAloudSwitch } from "../speech.js";
import { callServer } from "../sync.js";
import { REVIEW } from "./check.js";
import { heading, record, reviewInWords, startButton, statusNotice, stepList } from "./person.js";

const telephone = (tag, number, label = number) => h(tag, { href: `tel:${number.replace(/[^\d+]/g, "")}` }, label);

const spoken = (tag, text) => h(tag, { "data-spoken": "offline" }, text);

const answersLink = (tag, label, person, { id }) => h(tag, { href: href("check", person.id, id, REVIEW) }, label);

function script(person, { concern, say, headline, action }) {
  const level = concern && h("p.concern", pack.concerns[concern].label);
  level?.insertAdjacentHTML("afterbegin", pack.concerns[concern].sign);
  return h(`div.card.verdict.script.${concern ?? "plain"}`, level, heading(person, words.say), spoken("p", say || `${headline} ${action}`));
}

// The verdict's own sentence holds only until something else has happened.
function nextStep(book, person, screening, { next_step }) {
  const { steps, checks } = historyFor(person);
  const isToBeSeen = ["see_doctor", "urgent"].includes(checks.get(screening.id).advised.advice);
  const isOwn = (step) => step.screening === screening.id && step.why.startsWith("screened:") && (isNeed(step) || !isToBeSeen);
  const [own, others] = [steps.find(isOwn), steps.filter((step) => !isOwn(step) && !["tell", "fix", "first_check"].includes(step.step))];
  const opensNothing = checks.get(screening.id).advised.value === "other" && screening === person.screenings[person.screenings.length - 1];
  const isOutranked = (others.some(isNeed) || (person.isOffList && person.wasInNeed)) && !(own && isNeed(own));
  const sentence = (own || opensNothing) && !isOutranked && next_step && spoken("p", fill(next_step, { day: own && sayDay(own.due) }));
  const rest = isOutranked || !sentence ? others : others.filter(isNeed);
  return (sentence || rest.length > 0) && [h("h2", words.next_step), sentence, stepList(book, person, rest)];
}

function actions(book, person, { id, form, answers, result, isUnsent }, more) {
  const { steps, status } = historyFor(person);
  const slip = referralsFor(person).filter(({ screening }) => screening === id).pop();
  const mustRefer = steps.some((step) => isNeed(step) && !step.referral);
  // Someone who was taken off her list during the visit has no steps until the server has it.
  const isEmergency = result.advice === "urgent" && (steps.some(({ urgent }) => urgent) || (isUnsent && status !== "active"));
  // No clinic would expect them, and no one would follow the slip up.
  const canRefer = status !== "mistake" || isUnsent;
  const number = pack.emergency[answers.country];
  const leadsOn = pack.forms[form].leads_to_main && !mustRefer && !slip && status === "active" && !person.isOffList;
  const tag = (isFirst) => (isFirst ? "a.button" : "a.button.quiet");
  return [
    isEmergency && (number ? telephone("a.button.danger", number, fill(pack.urgent.call, number)) : h("p", pack.urgent.call_anywhere)),
    leadsOn && startButton(book, person, pack.main),
    slip && h(tag(!mustRefer), { href: href("referral", person.id, slip.referral) }, words.slip),
    canRefer && (!slip || mustRefer) && h(tag(mustRefer), { href: href("refer", person.id, id) }, words.refer),
    more.length > 0 && [h("h2", words.tell_too), h("ul", more.map((line) => spoken("li", line)))],
    h(tag(!slip && !mustRefer && !leadsOn), { href: href("today") }, words.done),
  ];
}

function retraction(book, person, { id, taken_on }, { told, retraction: { by } }) {
  const tell = () => record(book, person, { kind: "told", screening: id, value: rules.WITHDRAWN });
  return [
    backTo("person", person.id),
    heading(person, pack.advice[rules.WITHDRAWN]),
    h("div.card.alert", h("p", pack.why.undone), h("p", [sayDay(taken_on), pack.advice[told]].join(": ")), h("p", `${words.was_undone} · ${by}`)),
    isInNeed(person) && h("p.card.alert", words.still_needs_doctor),
    button("button.button", words.told_them, tell),
  ];
}

function retelling(book, person, { id }, { told, advised }) {
  const tell = () => book.queue(person, { kind: "told", screening: id, value: advised.advice }).then(redraw);
  const why = advised.kind === "advice_raised" ? pack.why.advice_raised : advised.by && fill(words.changed_by, advised.by);
  return h("div.card.alert",
    h("p", fill(words.advice_changed, { told: pack.advice[told], now: pack.advice[advised.advice] }), " ", why),
    button("button.button.quiet", words.told_them, tell));
}

const rescore = (book, person, screening, changes) =>
  book.queueAll([checkRecord(book, person, { ...screening, answers: { ...screening.answers, ...changes } }, true)]).then(redraw);

function reviewCard(book, person, screening, check) {
  const state = reviewState(check);
  if (state === "new" || (state === "approved" && !check.review.note)) return null;
  return h(state === "approved" ? "div.card" : "div.card.alert", reviewInWords(check.review), state === "needs_fix" && [
    answersLink("a.button", words.mend, person, screening),
    button("button.link", words.answers_are_right, () => rescore(book, person, screening, {})),
  ]);
}

// A correction of the check, or of their details, is offered to the other.
function mismatchCard(book, person, screening) {
  const theirs = mismatches(book, person, screening);
  const names = Object.keys(theirs);
  const line = (name) => fill(words.mismatch, { what: pack.about[name].short, check: inWords(pack.about[name], screening.answers[name]), details: inWords(pack.about[name], theirs[name]) });
  return names.length > 0 && h("div.card.notice.mismatch",
    names.map((name) => h("p", line(name))),
    button("button.button", words.use_details, () => rescore(book, person, screening, theirs)),
    h("a.link", { href: href("details", person.id, screening.id) }, words.use_check));
}

async function downloadReport(book, { id, taken_on }) {
  const file = await callServer(book, `report/${id}?language=${pack.language}`).then((reply) => reply.blob(), () => null);
  file?.type === "application/pdf" ? download(file, `memorycheck-${taken_on}.pdf`) : warn(words.needs_network);
}

export function result({ book, person, screening: stored }) {
  const { checks, steps } = historyFor(person);
  const check = checks.get(stored.id);
  const isUntold = steps.some(({ step, screening: id }) => step === "tell" && id === stored.id);
  if (!check || check.isWithdrawn) return isUntold && retraction(book, person, stored, check);
  // A stored result never changes, but she must say what today's rules make of its answers.
  const isRaised = check.advised.kind === "advice_raised";
  const screening = isRaised ? { ...stored, result: assess(stored.form, stored.answers, book.modelFor(person, stored.form)) } : stored;
  const isCounted = ({ id }) => checks.has(id) && !checks.get(id).isWithdrawn && reviewState(checks.get(id)) !== "rejected";
  const before = person.screenings.slice(0, person.screenings.indexOf(stored)).filter((each) => each.form === stored.form && each.result.status === "scored" && isCounted(each)).pop();
  const said = explain({ ...screening, before });
  const isSofter = !["see_doctor", "urgent"].includes(screening.result.advice) && isInNeed(person);
  const lines = pack.help_lines[screening.answers.country] ?? pack.help_lines[""];
  return [
    h("div.where", backTo("person", person.id), h("span", sayDay(screening.taken_on)), readAloudSwitch()),
    statusNotice(person),
    reviewCard(book, person, stored, check),
    mismatchCard(book, person, stored),
    isUntold && retelling(book, person, stored, check),
    isSofter && spoken("p.card.alert", words.still_needs_doctor),
    script(person, said),
    said.changes.map((line) => h("p.change", line)),
    nextStep(book, person, stored, said),
    actions(book, person, screening, said.steps),
    said.reasons.length > 0 && [h("h2", words.why), h("ul.reasons", said.reasons.map((reason) => h("li", reason)))],
    said.figures.length > 0 && h("details", h("summary", words.figures), h("p", h("strong", said.headline)), said.figures, basis(screening)),
    h("details", h("summary", words.help_lines), table(lines.map(([label, number]) => [label, telephone("a.link", number)]))),
    h("div.links",
      answersLink("a.link", words.change_answers, person, screening),
      check.first.mine && h("a.link", { href: href("wrong", person.id, screening.id) }, words.wrong_person),
      screening.isUnsent ? !person.isOffList && h("p.hint", words.pdf_later) : button("button.link", words.pdf, () => downloadReport(book, screening))),
  ];
}
