// Today's list: the steps that the table says are due, and what only this phone knows of.
import { addDays } from "./dates.js";
import { draftAt, whichOf } from "./drafts.js";
import { pack, rules } from "./pack.js";
import { undosOf } from "./pathway/standing.js";
import { historyFor, isStruckOff, peopleOf } from "./people.js";
import { readEntry } from "./storage/format-1.js";

export const isDue = (step, today) => step.urgent || step.due <= today;

// The screen that deals with a step.
export function addressOf({ id, screenings }, { step, screening, referral }) {
  if (step === "care_visit") return ["person", id];
  if (step === "find_out" && referral) return ["diagnosis", id, referral];
  if (rules.NEEDS.includes(step) && referral) return ["referral", id, referral];
  if (step === "find_out") return ["diagnosis", id];
  if (step === "invite") return ["invite", id];
  const isShown = screenings.some((each) => each.id === screening && each.form in pack.forms);
  return isShown && !rules.CHECKS.includes(step) ? ["result", id, screening] : ["person", id];
}

/** @type {(facts: object[], referral: string) => object[]} Its signed findings, and all undoing of them. */
function versionsOf(facts, referral) {
  const found = facts.filter((fact) => fact.signed && fact.referral === referral);
  for (const { id } of found) found.push(...facts.filter(({ fact }) => fact === id));
  return found;
}

// A note with "needs a fix" is a step of the table. Any other waits here until she has read it.
export function unreadNotes(book, person, today) {
  const { facts, live } = historyFor(person);
  const signed = new Map(live.filter((fact) => fact.signed && !fact.set_aside).map((fact) => [fact.referral, fact]));
  // She may have told the family of one that has since been withdrawn.
  for (const withdrawn of facts.filter((fact) => fact.signed).reverse()) {
    const [undo] = signed.has(withdrawn.referral) ? [] : undosOf(facts, withdrawn.id);
    if (undo) signed.set(withdrawn.referral, { ...undo, withdrawn });
  }
  // Counted from its last signing or undoing, since a correction keeps the day of the visit.
  const notes = [...signed].map(([referral, fact]) => {
    const versions = versionsOf(facts, referral);
    return { ...fact, versions, signed_on: versions.map(({ on, signed_on = on }) => signed_on).sort().pop() };
  }).filter(({ id, signed_on }) => !book.note("read")[id] && addDays(signed_on, rules.NOTE_DAYS) >= today);
  for (const { review } of historyFor(person).checks.values()) {
    const isNews = review && (review.value === "rejected" || (review.note && review.value !== "needs_fix"));
    if (isNews && !book.note("read")[review.id] && addDays(review.on, rules.NOTE_DAYS) >= today) notes.push(review);
  }
  return notes;
}

// Another version that comes to stand again is then news again.
export function markRead(book, { id, on, signed_on = on, versions = [] }) {
  const recent = Object.entries(book.note("read")).filter(([read, day]) => !versions.some((each) => each.id === read) && addDays(day, rules.NOTE_DAYS) >= book.today());
  return book.save([["notes", "read", { ...Object.fromEntries(recent), [id]: signed_on }]]);
}

// One line a person, the most pressing first. `step` is the table's own, where the line is one.
export function todaysTasks(book) {
  const [today, people] = [book.today(), peopleOf(book)];
  const routine = rules.STEPS.filter((step) => rules.CHECKS.includes(step));
  const ranks = ["urgent", "rejected", ...rules.STEPS.filter((step) => !routine.includes(step)), "signed", "undone", "note", "draft", ...routine];
  const found = new Map();
  function add(task, rank = ranks.indexOf(task.kind)) {
    if (!(found.get(task.person.id)?.rank <= rank)) found.set(task.person.id, Object.assign(task, { rank }));
  }
  for (const person of people.values()) {
    if (person.isOffList) continue;
    const due = historyFor(person).steps.filter((step) => isDue(step, today));
    const [step] = due;
    if (step) add({ person, kind: step.step, step, others: due.slice(1).filter((each) => !routine.includes(each.step)) }, step.urgent ? 0 : Math.min(...due.map((each) => ranks.indexOf(each.step))));
    const [note] = unreadNotes(book, person, today);
    if (note) add({ person, kind: note.signed ? "signed" : note.withdrawn ? "undone" : "note", address: ["person", person.id] });
  }
  for (const draft of book.drafts.values()) {
    const [person, which] = [people.get(draft.person.id), whichOf(draft)];
    const hasLeft = person && historyFor(person).status !== "active" && (draft.isMending || !isStruckOff(person));
    if (!(draft.form in pack.forms) || hasLeft || !draftAt(book, draft.person.id, which)) continue;
    add({ person: person ?? draft.person, kind: "draft", address: ["check", draft.person.id, which] });
  }
  for (const { rejected, record, name } of book.outbox.values()) {
    if (rejected) add({ person: people.get(record.person_id) ?? { id: record.person_id, name }, kind: "rejected", address: ["phone"] });
  }
  return [...found.values()].sort((a, b) => a.rank - b.rank || (a.person.name < b.person.name ? -1 : 1));
}

export function monthsTally(book) {
  const month = book.today().slice(0, 7);
  const counts = book.note("tally").month === month ? { ...book.note("tally") } : {};
  const entries = [...book.outbox.values()].map(readEntry);
  const undone = entries.map(({ record }) => record.fact);
  for (const { record, day, isRevision } of entries) {
    const name = { screened: "screening", referred: "referred", not_seen: record.value }[record.kind];
    if (name && day.startsWith(month) && !isRevision && !undone.includes(record.id)) counts[name] = (counts[name] ?? 0) + 1;
  }
  return counts;
}
