// Mirrors records/pathway/steps.py: a person's next steps, from their facts and the table alone.
import { addDays } from "../dates.js";
import { rules } from "../pack.js";
import {
  checksOf,
  compare,
  findingOf,
  inOrder,
  isFinalFinding,
  isRegistration,
  reviewState,
  standing,
  statusOf,
} from "./standing.js";

/** @import { Check, Fact, History, Step } from "./types.js" */

/** @param {Fact} fact */
export const rowOf = ({ kind, value }) => (value ? `${kind}:${value}` : kind);

/** @param {{ step: string }} step */
export const isNeed = ({ step }) => rules.NEEDS.includes(step);

/** @type {(step: Step, fact: Fact) => boolean} */
const isOwnNeed = (step, fact) =>
  Boolean(step.referral) && step.referral === fact.referral && isNeed(step);

/** @type {(step: string, why: string, fact: Fact, screening?: string | null) => Step} */
const dueAtOnce = (step, why, { id, on }, screening = null) => ({
  step,
  why,
  due: on,
  fact: id,
  screening,
  referral: null,
  urgent: false,
  since: 0,
});

// Takes facts in order, each ending some of the open steps and opening others.
class Walk {
  /**
   * @param {Fact[]} live
   * @param {Map<string, Check>} checks
   */
  constructor(live, checks) {
    this.live = live;
    /** @type {Map<unknown, unknown[]>} */
    this.urgentReferrals = new Map();
    /** @type {Fact["referral"][]} Those that answer an invitation and nothing else. */
    this.invitations = [];
    /** @type {Record<string, number>} When each referral was first known to have reached it. */
    this.reachedClinic = {};
    const registered = live.find(isRegistration) ?? live.find(({ kind }) => kind === "assigned");
    this.steps = registered ? [dueAtOnce("first_check", "registered", registered)] : [];
    for (const fact of live) {
      const check = fact.kind === "screened" && checks.get(fact.screening ?? "");
      if (check) this.takeCheck(fact, check);
      else if (!fact.set_aside) this.take(fact);
    }
  }

  /**
   * @param {Fact} fact
   * @param {Check} check
   */
  takeCheck(fact, check) {
    const why = `screened:${check.advised.value}`;
    if (fact !== check.first || !(why in rules.ROWS)) return;
    // A rejected check reassures no one, but the need that it found stands.
    if (reviewState(check) === "rejected" && !rules.ROWS[why].opens.some(isNeed)) return;
    this.apply(why, fact === check.advised ? fact : { ...fact, id: check.advised.id });
  }

  /** @param {Fact} fact */
  take(fact) {
    const why = rowOf(fact);
    if (fact.referral && (fact.kind === "finding" || why === "followed_up:attended")) {
      this.reachedClinic[fact.referral] ??= fact.at;
    }
    if (why === "finding:specialist")
      this.invitations = this.invitations.filter((id) => id !== fact.referral);
    if (isFinalFinding(fact) && findingOf(this.live, fact.referral) !== fact) {
      // Overtaken by another, it still closes the referral to later outcomes.
      this.steps = this.steps.filter((step) => !isOwnNeed(step, fact));
    } else if (fact.kind === "not_seen") this.putOff(fact);
    else if (why in rules.ROWS) this.apply(why, fact);
  }

  /** @param {Step} step */
  emergenciesBehind({ urgent, screening, referral }) {
    return urgent ? [screening, ...(this.urgentReferrals.get(referral) ?? [])] : [];
  }

  /** @type {(step: Step, fact: Fact) => boolean | undefined} */
  isUnseen(step, fact) {
    return fact.unseen?.some(
      (id) =>
        id === step.fact ||
        (!isOwnNeed(step, fact) && [step.referral, ...this.emergenciesBehind(step)].includes(id)),
    );
  }

  /**
   * @param {string} reach
   * @param {Fact} fact
   * @param {Step} step
   */
  reaches(reach, fact, step) {
    if (this.isUnseen(step, fact)) return false;
    switch (reach) {
      case "own_referral":
        return isOwnNeed(step, fact);
      case "same_check":
        return step.step !== "chase" || step.screening === (fact.screening ?? null);
      case "named":
        return fact.facts?.includes(step.fact);
      case "if_confirmed":
        return !fact.unconfirmed;
      case "before_clinic": {
        if (fact.unconfirmed && step.urgent) return false;
        // Word of one referral says nothing of an emergency, or of another referral.
        const isSpared = fact.referral && !fact.signed && (step.urgent || step.step === "chase");
        const wentAt = this.reachedClinic[fact.referral ?? ""] ?? fact.at;
        return isOwnNeed(step, fact) || (step.since <= wentAt && !isSpared);
      }
      default:
        return true;
    }
  }

  /**
   * @param {string} why
   * @param {Fact} fact
   */
  apply(why, fact) {
    const { ends, opens, reach } = rules.ROWS[why];
    const referral = fact.referral ?? null;
    const ended = this.steps.filter((s) => ends.includes(s.step) && this.reaches(reach, fact, s));
    this.steps = this.steps.filter((step) => !ended.includes(step));
    const takenOver = ended.flatMap((step) => this.emergenciesBehind(step));
    if (why === "referred" && takenOver.length) this.urgentReferrals.set(referral, takenOver);
    const isInvited = ended.length > 0 && ended.every(({ step }) => step === "invite");
    if (why === "referred" && isInvited && !fact.reason) this.invitations.push(referral);
    if (why === "followed_up:declined" && this.invitations.includes(referral)) return;
    const screening = fact.screening ?? ended.find((s) => isOwnNeed(s, fact))?.screening ?? null;
    for (const opening of opens) {
      if (opening.replaces && !ended.length) continue;
      const { step } = opening;
      const urgent =
        opening.urgent === "yes" ||
        (opening.urgent === "referral" && this.urgentReferrals.has(referral));
      const isAgain = opening.days_again && ended.some((each) => each.step === step);
      const days = urgent ? 0 : isAgain ? opening.days_again : opening.days;
      const due = days === null ? fact.due_on : addDays(fact.on, days);
      this.steps.push({
        step,
        why,
        due,
        fact: fact.id,
        screening,
        referral,
        urgent,
        since: fact.at,
      });
    }
  }

  /** @param {Fact} fact */
  putOff(fact) {
    const { on, value = "" } = fact;
    const days = rules.RETURN_DAYS[value];
    for (const step of this.steps) {
      const due = addDays(on, isNeed(step) ? Math.min(days, rules.NEED_RETURN_DAYS) : days);
      if (!step.urgent && !this.isUnseen(step, fact) && due > step.due) step.due = due;
    }
  }
}

/**
 * @param {Fact[]} live
 * @param {Map<string, Check>} checks
 */
function openSteps(live, checks) {
  const steps = new Walk(live, checks).steps.filter(({ step, screening }) => {
    const check = step === "invite" && checks.get(screening ?? "");
    return !(check && (check.isWithdrawn || reviewState(check) === "rejected"));
  });
  for (const [screening, check] of checks) {
    const { advised, told, review, isWithdrawn, retraction } = check;
    if (isWithdrawn && retraction && told !== rules.WITHDRAWN) {
      steps.push(dueAtOnce("tell", "undone", retraction, screening));
    }
    if (isWithdrawn) continue;
    if (told && advised.advice && told !== advised.advice) {
      steps.push(dueAtOnce("tell", advised.kind, advised, screening));
    }
    if (review && reviewState(check) === "needs_fix") {
      steps.push(dueAtOnce("fix", "reviewed", review, screening));
    }
  }
  const isInCare = steps.some(({ step }) => step === "care_visit");
  return (isInCare ? steps.filter(({ step }) => !rules.CHECKS.includes(step)) : steps).sort(
    (a, b) =>
      Number(b.urgent) - Number(a.urgent) ||
      compare(a.due, b.due) ||
      rules.STEPS.indexOf(a.step) - rules.STEPS.indexOf(b.step) ||
      compare(a.fact, b.fact),
  );
}

/**
 * The leading step is first.
 * @param {Fact[]} unordered
 * @returns {History}
 */
export function historyOf(unordered) {
  const facts = inOrder(unordered);
  const live = standing(facts);
  const [checks, status] = [checksOf(facts, live), statusOf(facts, live)];
  return { facts, live, checks, status, steps: status === "active" ? openSteps(live, checks) : [] };
}

/**
 * Whether they must see a doctor, and did not merely accept an invitation.
 * @param {History} history
 */
export function needsDoctor({ live, checks, steps }) {
  const { invitations } = new Walk(live, checks);
  return steps.some((step) => isNeed(step) && !invitations.includes(step.referral));
}

/**
 * How long a referral that is made now may usually wait.
 * @param {Step[]} steps
 */
export function referralDays(steps) {
  const { REFERRAL_DAYS: days } = rules;
  return Math.min(
    days.usual,
    ...steps.map(({ urgent, why }) => (urgent ? 0 : (days[why] ?? days.usual))),
  );
}
