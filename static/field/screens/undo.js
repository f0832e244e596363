// What has happened to a person, and taking back what she entered by mistake.
import { sayDay } from "../dates.js";
import { backTo, button, go, h, href } from "../dom.js";
import { checkRecord, knownOf } from "../drafts.js";
import { fill, pack, words } from "../pack.js";
import { undosOf } from "../pathway/standing.js";
import { historyOf, rowOf } from "../pathway/steps.js";
import { describe, historyFor, personOf } from "../people.js";
import { newId } from "../storage/sealing.js";
import { factInWords, peopleSearch } from "./lists.js";
import { heading } from "./person.js";

/**
 * @import { Row } from "../facts.js"
 * @typedef {{ book: any, person: Row, screening: Row }} Context
 */

/**
 * The facts that she must undo to turn this one off, or on again. None if it is not hers to.
 * @param {Row} person
 * @param {Row} fact
 * @returns {Row[]}
 */
function toUndo(person, fact) {
  /** @type {Row[]} */
  const undos = undosOf(person.facts, fact.id);
  const targets = undos.length ? undos : [fact];
  return targets.every(({ mine }) => mine) ? targets : [];
}

/** @type {(person: Row, fact: Row) => boolean} */
const isUndone = (person, { id }) => undosOf(person.facts, id).length > 0;

/** @type {(person: Row, facts: Row[]) => Row[][]} */
const undoing = (person, facts) => facts.map(({ id }) => [person, { kind: "undone", fact: id }]);

/** @param {Context} context */
export function happened({ person }) {
  /** @param {Row} fact */
  function row(fact) {
    const isOff = isUndone(person, fact);
    const notes = [!fact.isStandIn && sayDay(fact.on), fact.by, isOff && words.was_undone];
    const label = factInWords(person, fact);
    const link = h(
      "a.aside",
      { href: href("undo", person.id, fact.id) },
      isOff ? words.redo : words.undo,
      h("span.unseen", `: ${label}`),
    );
    const text = h(
      "div",
      h(isOff ? "s" : "b", label),
      h("small", notes.filter(Boolean).join(" · ")),
    );
    return h(
      "li",
      { "data-fact": rowOf(/** @type {any} */ (fact)) },
      text,
      toUndo(person, fact).length > 0 && link,
    );
  }
  /** @type {Row[]} */
  const facts = historyFor(person).facts;
  const told = facts.filter(({ kind }) => kind !== "undone");
  return [
    backTo("person", person.id),
    heading(person, words.undo_something),
    h("p.hint", facts.some(({ isStandIn }) => isStandIn) ? words.undo_after_sync : words.undo_hint),
    h("ul.rows", told.reverse().map(row)),
  ];
}

/**
 * Says what will follow, by asking the table.
 * @param {Row} person
 * @param {Row[]} targets
 */
function afterwards(person, targets) {
  const undos = targets.map(({ id }) => ({
    id: `undo ${id}`,
    kind: "undone",
    fact: id,
    at: 0,
    on: "",
  }));
  const { status, steps } = historyOf([...person.facts, ...undos]);
  if (status !== "active") return h("p.card.notice", words.will_leave);
  const lines = steps.map(({ step, due }) => h("li", `${pack.tasks[step]} (${sayDay(due)})`));
  return h("div.card", h("p", steps.length ? words.then_next : words.then_nothing), h("ul", lines));
}

/**
 * @param {Context} context
 * @param {string} factId
 */
export function undo({ book, person }, factId) {
  const fact = person.facts.find((/** @type {Row} */ { id }) => id === factId);
  const targets = fact ? toUndo(person, fact) : [];
  if (!targets.length) return null;
  const isOff = isUndone(person, fact);
  async function confirmed() {
    await book.queueAll(undoing(person, targets));
    go("person", person.id);
  }
  return [
    backTo("history", person.id),
    heading(person, fill(isOff ? words.redo_this : words.undo_this, factInWords(person, fact))),
    afterwards(person, targets),
    button("button.button", isOff ? words.redo : words.undo, confirmed),
    h("a.button.quiet", { href: href("person", person.id) }, words.leave_unchanged),
  ];
}

/**
 * The answers go to the right person, and are scored with that one's age, sex and schooling.
 * @param {Context} context
 * @param {string} [rightId]
 */
export function wrongPerson({ book, person, screening }, rightId) {
  const { checks, live } = historyFor(person);
  const check = checks.get(screening.id);
  if (!check?.first.mine || check.isWithdrawn) return null;
  const here = ["wrong", person.id, screening.id];
  const right = rightId && personOf(book, rightId);
  if (!right) {
    /** @param {Row} other */
    const isCandidate = (other) => other.id !== person.id && historyFor(other).status === "active";
    return [
      backTo("result", person.id, screening.id),
      heading(person, words.whose_check),
      h("p.hint", words.whose_check_hint),
      peopleSearch(book, here, isCandidate),
      h("a.link", { href: href("undo", person.id, check.first.id) }, words.no_ones_check),
    ];
  }
  const slips = live.filter(
    (/** @type {Row} */ fact) =>
      fact.kind === "referred" && fact.screening === screening.id && fact.mine,
  );
  async function move() {
    const id = newId();
    const answers = { ...screening.answers, ...knownOf(book, right) };
    const [, record, shown] = checkRecord(
      book,
      right,
      /** @type {any} */ ({ ...screening, id, answers }),
      false,
    );
    const moved = [
      right,
      { ...record, told: check.told, moved_from: screening.id },
      { ...shown, isRevision: true, day: screening.taken_on },
    ];
    await book.queueAll([moved, ...undoing(person, [check.first, ...slips])]);
    go("result", right.id, id);
  }
  return [
    backTo(...here),
    heading(person, fill(words.move_check_to, right.name)),
    h("p", describe(book, right)),
    slips.length > 0 && h("p.card.notice", words.slip_goes_too),
    button("button.button", words.move_check, move),
  ];
}
