// Reads the conditions and deadlines of questionnaires/steps.py.
/** @import { Answers, Condition, Step } from "./types" */

/** @type {(condition: Condition, values: Answers) => boolean} */
export function holds({ name, one_of: wanted, at_least: least }, values) {
  const value = values[name];
  if (least !== null) return typeof value === "number" && value >= least;
  return [value].flat().some((member) => wanted.includes(member));
}

/** @type {(step: Step, answers: Answers) => boolean} */
export const isSkipped = (step, answers) => step.skip_if.some((each) => holds(each, answers));

/** @type {(step: Step, answers: Answers) => boolean} */
export const wasAsked = ({ fields }, answers) => fields.every((name) => name in answers);

/**
 * A worker can opt out of a required question, so her app goes by `wasAsked`.
 * @type {(step: Step, answers: Answers) => boolean}
 */
export const isAnswered = (step, answers) =>
  wasAsked(step, answers) && step.required.every((name) => answers[name] !== null);

/**
 * An answer that was given in time can still be corrected.
 * @type {(step: Step, answers: Answers, answeredAt?: Record<string, number>) => boolean}
 */
export function isTooLate({ deadline, fields }, answers, answeredAt = {}) {
  if (!deadline || (answers[fields[0]] ?? null) !== null) return false;
  const since = Date.now() - answeredAt[deadline.after];
  // A clock that was set back hides how long it has been.
  return since < 0 || since > 60_000 * deadline.minutes;
}
