// Her people: the server's copy, with the records that it does not yet show laid over it.
import { plainDigits } from "../forms/answers.js";
import { yearsBetween } from "./dates.js";
import { withRecord } from "./facts.js";
import { numberEnd, sameName, searchTerms, searchText } from "./names.js";
import { fill, pack, rules, words } from "./pack.js";
import { referralsOf } from "./pathway/referrals.js";
import { isRegistration, undosOf } from "./pathway/standing.js";
import { historyOf, needsDoctor } from "./pathway/steps.js";
import { readEntry, readPerson } from "./storage/format-1.js";
import { inOrder } from "./storage/notebook.js";

// Answers are most of what is stored, and today's list needs none. As text, they cost nothing until read.
export const packed = (person) => ({ ...person, screenings: JSON.stringify(person.screenings) });

function unpacked(stored) {
  let screenings;
  return { ...stored, get screenings() { return (screenings ??= JSON.parse(stored.screenings)); } };
}

export function peopleOf(book) {
  if (book.overlaid) return book.overlaid;
  const people = new Map();
  for (const group of book.people.values()) for (const id in group) people.set(id, group[id].facts ? unpacked(group[id]) : readPerson(group[id]));
  for (const entry of inOrder([...book.accepted.values(), ...book.outbox.values()]).map(readEntry)) {
    const { person_id: id, kind, about } = entry.record;
    // Someone who left her list while she was with them.
    const stranger = { id, name: entry.name, village: about?.village, facts: [], screenings: [], isOffList: kind !== "registered" || Boolean(entry.isOffList) };
    people.set(id, withRecord(people.get(id) ?? stranger, entry));
  }
  return (book.overlaid = people);
}

export const personOf = (book, id) => peopleOf(book).get(id);

const histories = new WeakMap();

export function historyFor(person) {
  if (!histories.has(person)) histories.set(person, historyOf(person.facts));
  return histories.get(person);
}

// Of someone who has left her list, only her drafts and records remember it.
/** @type {(person: object, apartFrom?: string) => boolean} `apartFrom` is a screening. */
export function isInNeed(person, apartFrom) {
  if (!person.facts || (person.isOffList && person.wasInNeed)) return Boolean(person.wasInNeed);
  const history = historyFor(person);
  return needsDoctor({ ...history, steps: history.steps.filter((step) => !apartFrom || step.referral || step.screening !== apartFrom) });
}

/** @type {(person: object) => boolean} Staff undid their registration, or its import. */
export const isStruckOff = (person) =>
  Boolean(person.facts) && historyFor(person).status === "mistake" &&
  person.facts.filter(isRegistration).some(({ id }) => undosOf(person.facts, id).some(({ mine }) => !mine));

export const referralsFor = (person) => referralsOf(historyFor(person));

// Where a check's age, sex or schooling is not what their details say: each as the details have it.
export function mismatches(book, person, { answers, taken_on }) {
  const today = book.today(person);
  const now = ageOn(today, person);
  const details = { age: now && now - Math.max(yearsBetween(taken_on, today), 0), sex: person.sex || null, education_years: person.education_years };
  // A birthday may lie between the two.
  const differs = ([name, value]) => value != null && answers[name] != null && (name === "age" ? Math.abs(value - answers.age) > 1 : value !== answers[name]);
  return Object.fromEntries(Object.entries(details).filter(differs));
}

export function ageOn(day, { birth_date, stated_age, stated_age_on }) {
  if (birth_date) return yearsBetween(birth_date, day);
  return stated_age_on ? stated_age + Math.max(yearsBetween(stated_age_on, day), 0) : null;
}

export const villageName = (book, id) => book.setup.villages.find((village) => village.id === id)?.name ?? "";

export function describe(book, person) {
  const age = ageOn(book.today(person), person);
  const years = age !== null && fill(person.birth_date ? words.exact_age : words.about_age, age);
  return [pack.statuses[historyFor(person).status], years, villageName(book, person.village), person.household].filter(Boolean).join(" · ");
}

const plain = (text) => plainDigits(text).toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, "");

export function likelyDuplicates(book, newcomer) {
  const today = book.today(newcomer);
  const age = ageOn(today, newcomer);
  return [...peopleOf(book).values()].filter((person) =>
    person.village === newcomer.village &&
    historyFor(person).status !== "mistake" &&
    (person.sex || newcomer.sex) === newcomer.sex &&
    Math.abs((ageOn(today, person) ?? age) - age) <= rules.YEARS_APART &&
    sameName(person.name, newcomer.name));
}

// Returns a search over her people, in the order of their names. Those who have left come last.
export function searchIn(book) {
  const villages = new Map(book.setup.villages.map(({ id, name }) => [id, plain(name)]));
  const index = [...peopleOf(book).values()].map((person) => {
    const codes = person.facts.filter(({ code }) => code).map(({ code }) => code);
    const keys = [person.name, person.household ?? "", person.phone ?? "", person.outside_id ?? "", ...codes].map(plain);
    return { person, hasLeft: historyFor(person).status !== "active", text: [...keys, villages.get(person.village)].join(" ") };
  });
  index.sort((a, b) => a.hasLeft - b.hasLeft || (a.text < b.text ? -1 : 1));
  const soundsOf = (entry) => (entry.sounds ??= searchText(entry.person.name) + searchText(entry.person.household ?? ""));
  // A few at a time while she reaches for the box, or her first letter would wait for them all.
  (function prepare(start) {
    if (start < index.length) setTimeout(() => prepare(start + index.slice(start, start + 100).map(soundsOf).length));
  })(0);
  return (query) => {
    const [parts, terms] = [query.split(/\s+/).map(plain), searchTerms(query)];
    const number = /^\d+$/.test(plain(query)) && numberEnd(plain(query));
    function isFound(entry) {
      const { text } = entry;
      if (parts.every((part) => text.includes(part)) || (number && text.includes(number))) return true;
      return terms.some((all) => all.every((term) => soundsOf(entry).includes(term)));
    }
    return index.filter(isFound).map(({ person }) => person);
  };
}
