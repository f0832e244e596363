// A person's referrals as their slips now read.
import { findingOf } from "./standing.js";

/** @import { Fact, History } from "./types.js" */

/**
 * Each is its `referred` fact, with its latest place and day, and the fact that says what came of it.
 * @param {History} history
 * @returns {(Fact & { outcome?: Fact })[]}
 */
export function referralsOf({ live }) {
  const counted = live.filter((fact) => fact.referral && !fact.set_aside);
  return counted
    .filter(({ kind }) => kind === "referred")
    .map((made) => {
      const own = counted.filter(({ referral }) => referral === made.referral);
      const changed = own.filter(({ kind }) => kind === "referral_changed").pop();
      const last = own[own.length - 1];
      const isOutcome = last !== made && last !== changed;
      const outcome = findingOf(live, made.referral) ?? (isOutcome ? last : undefined);
      return { ...made, ...changed, id: made.id, outcome };
    });
}
