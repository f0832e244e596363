// Mirrors records/pathway/standing.py: which of a person's facts count.

/** @import { Check, Fact } from "./types.js" */

/** @type {(first: string, second: string) => number} */
export const compare = (first, second) => Number(first > second) - Number(first < second);

/** @param {Fact[]} facts */
export const inOrder = (facts) => [...facts].sort((a, b) => a.at - b.at || compare(a.id, b.id));

/**
 * The undos of this fact that have not themselves been undone.
 * @param {Fact[]} facts
 * @param {string} id
 * @returns {Fact[]}
 */
export function undosOf(facts, id) {
  const undos = facts.filter(
    (each) => each.kind === "undone" && !each.set_aside && each.fact === id,
  );
  return undos.filter((undo) => !undosOf(facts, undo.id).length);
}

/** @param {Fact[]} facts */
export function standing(facts) {
  const undos = facts.filter(({ kind }) => kind === "undone");
  if (!undos.length) return facts;
  return facts.filter(({ id, kind }) => kind !== "undone" && !undosOf(undos, id).length);
}

/** @param {Fact} fact */
export const isRegistration = ({ kind }) => kind === "registered";

/**
 * @param {Fact[]} facts
 * @param {Fact[]} live
 */
export function statusOf(facts, live) {
  if (facts.some(isRegistration) && !live.some(isRegistration)) return "mistake";
  let status = "active";
  for (const { kind, value, set_aside } of live) {
    if ((kind === "left" || kind === "returned") && !set_aside) status = value ?? "active";
  }
  return status;
}

/**
 * A rejection outlasts a correction. Any other decision is of one version alone.
 * @param {Check} check
 */
export const reviewState = ({ review, version }) =>
  review && (review.value === "rejected" || review.of === version.id) ? review.value : "new";

/**
 * @param {Fact[]} facts
 * @param {Fact[]} live
 */
export function checksOf(facts, live) {
  /** @type {Map<string, Check>} */
  const checks = new Map();
  for (const first of facts) {
    const { kind, screening, advice: told } = first;
    const retracted = checks.get(first.retracts ?? "");
    if (retracted) retracted.retraction = first;
    if (kind !== "screened" || !screening || checks.has(screening)) continue;
    checks.set(screening, { first, version: first, advised: first, told, isWithdrawn: true });
  }
  for (const fact of live) {
    const check = checks.get(fact.screening ?? "");
    if (!check || fact.kind !== "screened") continue;
    if (fact === check.first) check.isWithdrawn = false;
    if (!fact.set_aside) check.version = check.advised = fact;
  }
  for (const fact of live) {
    const check = checks.get(fact.screening ?? "");
    // Even answers that were set aside: the family has heard their result.
    if (check && fact.kind === "screened") check.told = fact.told || check.told;
    if (!check || fact.set_aside) continue;
    if (fact.kind === "told") check.told = fact.value;
    if (fact.kind === "reviewed") check.review = fact;
    if (fact.kind === "advice_raised" && fact.of === check.version.id) check.advised = fact;
  }
  return checks;
}

/**
 * Of a referral. Being sent on to a specialist settles nothing.
 * @param {Fact} fact
 */
export const isFinalFinding = ({ kind, value, referral }) =>
  kind === "finding" && value !== "specialist" && Boolean(referral);

/**
 * The one that stands for a referral: the last signed, or else the last reported.
 * @param {Fact[]} live
 * @param {Fact["referral"]} referral
 */
export function findingOf(live, referral) {
  const all = live.filter((f) => f.referral === referral && isFinalFinding(f) && !f.set_aside);
  return all.filter(({ signed }) => signed).pop() ?? all.pop();
}
