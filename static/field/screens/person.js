// One person's page, and the short screens that lead from it.
import { sayDay } from "../dates.js";
import { backTo, button, go, goOn, h, href, redraw, taps } from "../dom.js";
import { draftId, newDraft, saveDraft } from "../drafts.js";
import { fill, pack, words } from "../pack.js";
import { rowOf } from "../pathway/steps.js";
import { describe, historyFor, referralsFor } from "../people.js";
import { picture } from "../pictures.js";
import { addressOf, isDue, markRead, unreadNotes } from "../tasks.js";

export const heading = (person, title) => h("h1", h("span.lead", person.name), " ", title);

export function startButton(book, person, form, tag = "button.button") {
  const isBegun = book.drafts.has(draftId(person.id, form));
  return button(tag, [pack.forms[form].title, isBegun && h("small", pack.tasks.draft)], async () => {
    if (!isBegun) await saveDraft(book, newDraft(book, person, form));
    goOn("check", person.id, form);
  });
}

// Today's list then shows what was saved, with a way to undo it.
export async function record(book, person, fields) {
  go("today", person.id, await book.queue(person, fields));
}

export function whyOf(person, { why, fact }) {
  const opener = person.facts.find(({ id }) => id === fact);
  return pack.why[opener?.kind === "advice_raised" ? "advice_raised" : why];
}

export const stepPicture = (step) => picture(step.urgent ? "get_help" : step.step);

export function stepList(book, person, steps) {
  function row(step) {
    const to = href(...addressOf(person, step));
    const when = !isDue(step, book.today(person)) && h("small", fill(words.due_from, sayDay(step.due)));
    const content = [stepPicture(step), h("span", h("b", pack.tasks[step.step]), h("small", whyOf(person, step)), when)];
    return h("li", { "data-task": step.step, "data-urgent": step.urgent }, to === location.hash ? h("div", content) : h("a", { href: to }, content));
  }
  return steps.length > 0 && h("ul.rows", steps.map(row));
}

// A reviewer's decision about a check, or a clinician's finding, with her note.
export const reviewInWords = (review) => [
  h("p", h("b", pack.facts[rowOf(review)]), review.by && ` · ${review.by}`),
  (review.severity || review.cause) && h("p", pack.severities[review.severity] ?? review.cause),
  review.note && h("p.note", review.kind === "reviewed" ? `${words.supervisor_note} ${review.note}` : review.signed && review.note),
];

// The server sets aside a move whose author had not seen an emergency.
export function isMoveWaiting(person) {
  const { live, steps } = historyFor(person);
  const last = live.filter(({ kind }) => kind === "left" || kind === "returned").pop();
  return Boolean(last?.set_aside) && last.value === "moved" && steps.some(({ urgent }) => urgent);
}

export function statusNotice(person) {
  const { status } = historyFor(person);
  if (isMoveWaiting(person)) return h("p.card.notice", words.move_waits);
  return (person.isOffList && h("p.card.notice", words.off_list)) || (status !== "active" && h("p.card.notice", `${pack.statuses[status]}. ${words.has_left}`));
}

function screeningRow(person, { id, form, taken_on }) {
  const { advised, isWithdrawn, review } = historyFor(person).checks.get(id);
  const notes = [pack.advice[advised.advice], review && review.value !== "new" && pack.facts[rowOf(review)]];
  return !isWithdrawn && h("li", h("a", { href: href("result", person.id, id) },
    h("b", `${sayDay(taken_on)}: ${pack.forms[form].title}`), h("small", notes.filter(Boolean).join(" · "))));
}

const referralRow = (person, { referral, code, due_on, outcome }) =>
  h("li", h("a", { href: href("referral", person.id, referral) },
    h("b", `${words.slip} ${code}`), h("small", outcome ? pack.facts[rowOf(outcome)] : sayDay(due_on))));

function noteCard(book, person, review) {
  const read = () => markRead(book, review).then(redraw);
  const said = review.withdrawn ? [h("p", h("b", pack.tasks.undone), review.by && ` · ${review.by}`), h("p", h("s", pack.facts[rowOf(review.withdrawn)]))] : reviewInWords(review);
  return h("div.card.notice", said, button("button.button.quiet", words.read_it, read));
}

// The first leads: the form that carries out a step of theirs, or else the main check.
function formsFor(steps) {
  const all = Object.keys(pack.forms);
  const own = all.filter((form) => steps.some(({ step }) => step === pack.forms[form].for_step));
  return [...new Set([...own, pack.main, ...all.filter((form) => !pack.forms[form].for_step)])];
}

export function personPage({ book, person }) {
  const { status, steps, checks, live } = historyFor(person);
  const isHere = status === "active" && !person.isOffList;
  const link = (tag, label, ...parts) => h(tag, { href: href(...parts) }, label);
  const shown = person.screenings.filter(({ id, form }) => form in pack.forms && checks.has(id));
  const rows = [...shown.map((each) => screeningRow(person, each)), ...referralsFor(person).map((each) => referralRow(person, each))];
  const registration = live.find(({ kind, mine }) => kind === "registered" && mine);
  return [
    backTo("today"),
    h("h1", person.name),
    h("p", describe(book, person)),
    person.phone && h("a.link", { href: `tel:${person.phone}` }, person.phone),
    statusNotice(person),
    unreadNotes(book, person, book.today(person)).map((review) => noteCard(book, person, review)),
    stepList(book, person, steps),
    isHere && [
      steps.some(({ step }) => step === "call") && button("button.button.quiet", words.called, () => record(book, person, { kind: "called" })),
      h("div.forms", formsFor(steps).map((form, place) => startButton(book, person, form, place ? "button.button.quiet" : "button.button"))),
      link("a.button.quiet", words.refer, "refer", person.id),
      link("a.button.quiet", words.no_visit, "missed", person.id),
    ],
    (status === "moved" || isMoveWaiting(person)) && button("button.button.quiet", words.moved_back, () => record(book, person, { kind: "returned" })),
    status !== "active" && link("a.button", words.undo_something, "history", person.id),
    h("h2", words.history),
    rows.some(Boolean) ? h("ul.rows", rows.reverse()) : h("p", words.no_history),
    isHere && h("div.links",
      link("a.link", words.change_details, "details", person.id),
      link("a.link", words.undo_something, "history", person.id),
      link("a.link", words.left, "left", person.id),
      registration && link("a.link", pack.statuses.mistake, "undo", person.id, registration.id)),
  ];
}

// A question whose answers are the values of one kind of fact.
const asking = (kind, title, hint) => ({ book, person }) => [
  backTo("person", person.id),
  heading(person, words[title]),
  hint && h("p.hint", words[hint]),
  taps(pack.choices[kind], (value) => record(book, person, { kind, value })),
];

export const missed = asking("not_seen", "why_no_visit");
export const left = asking("left", "what_happened", "will_leave");
