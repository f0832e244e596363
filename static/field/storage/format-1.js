// Reads what the first release stored. A phone may update and then stay offline for weeks.
// Its queued records are sent as they are, so that each keeps its receipt.
import { DAY } from "../dates.js";
import { asAnswered, changed, keyOf } from "../drafts.js";
import { grade } from "../facts.js";
import { ageOn, peopleOf, personOf } from "../people.js";

/** @import { Entry, Row } from "../facts.js" */

// The server names these facts otherwise, so nothing that she sends may point at one.
const STAND_IN = { mine: false, isStandIn: true };
const MOST_STAND_INS = 10_000;

/**
 * Only days were kept. This is before the day begins anywhere, and so before all that she does on it.
 * @param {string} day
 */
const earlyOn = (day) => Date.parse(day) - DAY;

/**
 * A referral had no id of its own. The server finds it by its screening's.
 * @param {Row} referral
 * @param {string} screening
 * @returns {Row}
 */
function outcomeOf({ state, diagnosis }, screening) {
  if (state === "moved" || state === "died") return { kind: "left", value: state };
  return {
    kind: diagnosis ? "finding" : "followed_up",
    value: diagnosis || state,
    referral: screening,
  };
}

/** @type {Record<string, (record: Row, isRevision: boolean) => Row>} */
const RECORDS = {
  person: () => ({ kind: "registered" }),
  leaving: ({ status }) => ({ kind: "left", value: status }),
  attempt: ({ outcome }) => ({ kind: "not_seen", value: outcome }),
  screening: ({ screening_id, told_advice }, isRevision) => ({
    kind: "screened",
    screening: screening_id,
    told: isRevision ? null : told_advice,
  }),
  referral: ({ screening_id: screening }, isRevision) => ({
    kind: isRevision ? "referral_changed" : "referred",
    screening,
    referral: screening,
  }),
  outcome: (record) => outcomeOf(record, record.screening_id),
};

/**
 * @param {Entry & { order: number, isRevision?: boolean }} entry
 * @returns {Entry}
 */
export function readEntry(entry) {
  const { record, isRevision = false } = entry;
  if (!(record.kind in RECORDS)) return entry;
  const at = earlyOn(entry.day) + MOST_STAND_INS + entry.order;
  return {
    ...entry,
    at,
    record: { ...record, ...STAND_IN, ...RECORDS[record.kind](record, isRevision) },
  };
}

/**
 * @param {Row} screening
 * @returns {Row[]}
 */
function factsOf(screening) {
  const { id, taken_on: on, result, told_advice: told, referral } = screening;
  const about = { screening: id, on };
  const review = {
    kind: "reviewed",
    of: id,
    value: screening.review_state,
    note: screening.review_note,
  };
  return [
    { ...about, id, kind: "screened", advice: result.advice, value: grade(screening), told },
    review.value !== "new" && { ...about, ...review },
    referral && { ...about, ...referral, kind: "referred", referral: id },
    referral && referral.state !== "open" && { on, ...outcomeOf(referral, id) },
  ].filter((fact) => fact && fact.kind !== "left");
}

/** @param {Row} person */
export function readPerson(person) {
  const { id, attempt, screenings } = person;
  const facts = [
    { kind: "registered", on: "2000-01-01" },
    ...(attempt ? [{ kind: "not_seen", value: attempt.outcome, on: attempt.made_on }] : []),
    ...screenings.flatMap(factsOf),
  ].map((fact, place) => ({
    id: `${id} ${place}`,
    ...fact,
    ...STAND_IN,
    at: earlyOn(fact.on) + place,
  }));
  return {
    ...person,
    facts,
    screenings: screenings.map((/** @type {Row} */ s) => ({ ...s, form_version: 1 })),
  };
}

/**
 * A correction used to hold every answer and every detail. It now holds what she changed.
 * @param {any} book
 * @param {[string, Row]} stored
 * @returns {unknown[][]}
 */
function upgradeDraft(book, [key, draft]) {
  const person = personOf(book, draft.person.id);
  if (person && draft.form === "details") {
    const before = { ...person, age: person.birth_date ? "" : ageOn(book.today(person), person) };
    const typed = Object.entries(draft.typed).filter(
      ([name, text]) => text !== String(before[name] ?? ""),
    );
    return [["drafts", key, { ...draft, typed: Object.fromEntries(typed) }]];
  }
  const screening = person?.screenings.find(
    (/** @type {Row} */ { id }) => id === draft.screening_id,
  );
  if (!draft.isMending || !screening) return [];
  const answers = changed(asAnswered(screening), draft.answers);
  const kept = Object.keys(answers).length ? [["drafts", keyOf(draft), { ...draft, answers }]] : [];
  return [["drafts", key], ...kept];
}

/**
 * Once for each notebook.
 * @param {any} book
 */
export async function upgrade(book) {
  if (book.note("format").number) return;
  const retold = [...peopleOf(book).values()].flatMap((person) =>
    person.screenings
      .map((/** @type {Row} */ { id }) => ({
        kind: "told",
        screening: id,
        value: book.note("retold")[id],
      }))
      .filter((/** @type {Row} */ { value }) => value)
      .map((/** @type {Row} */ record) => [person, record]),
  );
  // What was refused for naming an unknown person or place is now kept for a reviewer.
  const refused = [...book.outbox].filter(([, entry]) => entry.rejected);
  await book.queueAll(retold, [
    ...[...book.drafts].flatMap((stored) => upgradeDraft(book, stored)),
    ...refused.map(([id, entry]) => ["outbox", id, { ...entry, rejected: null }]),
    ["notes", "retold"],
    ["notes", "sync", { ...book.note("sync"), cursor: "" }],
    ["notes", "format", { number: 2 }],
  ]);
}
