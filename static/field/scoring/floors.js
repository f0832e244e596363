// Reads the table of screening/results/floors.py.
import { holds } from "../../forms/branching.js";

/**
 * @typedef {object} Floor
 * @property {string} advice
 * @property {string} reason
 * @property {import("../../forms/types").Condition[]} when
 */

/**
 * The advice of the strongest floors that hold, and their reasons. The strongest come first.
 * @param {Floor[]} floors
 * @param {Record<string, unknown>} values
 * @returns {{ advice: string | undefined, reasons: string[] }}
 */
export function advise(floors, values) {
  const reached = floors.filter(({ when }) => when.every((each) => holds(each, values)));
  const advice = reached[0]?.advice;
  const reasons = reached.filter((floor) => floor.advice === advice).map(({ reason }) => reason);
  return { advice, reasons: [...new Set(reasons)] };
}
