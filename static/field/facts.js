// What a record that the server has not yet shown back does to a person.
import { pack } from "./pack.js";
import { verdictOf } from "./scoring/assess.js";

/**
 * @typedef {Record<string, any>} Row A record, a screening or a person, as sync has them.
 * @typedef {{ record: Row, at: number, day: string, result?: Row, wasInNeed?: boolean }} Entry
 * A row of the outbox.
 */

/**
 * Picks a check's row in the table, as the server will.
 * @param {any} screening
 */
export function grade(screening) {
  const { advice } = screening.result;
  if (pack.forms[screening.form]?.for_step) return verdictOf(screening);
  if (advice !== "urgent" && advice !== "see_doctor" && screening.form !== pack.main)
    return "other";
  const verdict = screening.form in pack.forms && verdictOf(screening);
  return ["see_doctor_soon", "incomplete"].includes(verdict) ? verdict : advice;
}

/**
 * @param {Row} person
 * @param {Entry} entry
 */
function withDetails(person, { record: { id, kind, seen, age, ...details }, day }) {
  const stated = age === undefined ? {} : { stated_age: age, stated_age_on: day };
  return { ...person, ...details, ...stated };
}

/**
 * @param {Row[]} screenings
 * @param {Entry} entry
 */
function withScreening(screenings, { record, result, day }) {
  const { screening: id, form, form_version, answers } = record;
  const made = { id, form, form_version, answers, result, isUnsent: true };
  if (!screenings.some((each) => each.id === id))
    return [...screenings, { ...made, taken_on: day }];
  return screenings.map((each) => (each.id === id ? { ...each, ...made } : each));
}

/**
 * @param {Row} person
 * @param {Entry} entry
 * @returns {Row}
 */
export function withRecord(person, entry) {
  const { record, result, at, day } = entry;
  if (record.kind === "details_changed") return withDetails(person, entry);
  if (person.facts.some((/** @type {Row} */ { id }) => id === record.id)) return person;
  /** @type {Row} */
  const fact = { mine: true, ...record, at, on: day };
  const changed = { ...person, facts: [...person.facts, fact] };
  if (record.kind === "registered") return withDetails(changed, entry);
  if (record.kind === "referred") fact.referral ??= record.id;
  if (record.kind !== "screened") return changed;
  Object.assign(fact, { advice: result?.advice, value: grade({ ...record, result }) });
  const { wasInNeed } = entry;
  return { ...changed, wasInNeed, screenings: withScreening(person.screenings, entry) };
}
