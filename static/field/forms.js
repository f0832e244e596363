// The forms that the pack describes: their screens in each version, and their own scripts.
import { holds } from "./conditions.js";
import { pack } from "./pack.js";

/**
 * @typedef {Record<string, any>} Answers
 *
 * @typedef {object} Step
 * @property {string} slug
 * @property {string[]} fields
 * @property {import("./conditions.js").Condition[]} skip_if
 *
 * @typedef {object} Explanation What is said about a result, beyond its verdict.
 * @property {string[]} reasons
 * @property {string[]} [steps] More for the family to do.
 * @property {unknown[]} [figures] Elements, shown folded.
 *
 * @typedef {object} Script A module under scoring/. It has only what its form needs.
 * @property {(answers: Answers, model: any) => object} [score]
 * @property {(answers: Answers, result: any) => string} [verdict]
 * @property {(screening: any, verdict: string) => Explanation} [explain]
 * @property {(answers: Answers) => object} [reconcile] The rules that span fields.
 * @property {(name: string, value: number) => object | null} [reread] A number in another unit.
 * @property {(typed: Answers) => Answers} [spread] Moves what belongs in two boxes out of one.
 * @property {(answers: Answers) => object} [queries] Answers that are unlikely beside the others.
 * @property {(answers: Answers) => string} [askAgain] Why the answers need a second look.
 */

/** @type {Map<string, Script>} */
const scripts = new Map();

export async function loadScripts() {
  const loading = Object.entries(pack.forms).map(async ([form, { script }]) => {
    if (script) scripts.set(form, await import(`./scoring/${script}`));
  });
  await Promise.all(loading);
}

/** @param {string} form */
export const scriptOf = (form) => scripts.get(form) ?? {};

/**
 * Today's version serves for one that this release does not know.
 * @param {string} form
 * @param {number} [version]
 * @returns {{ steps: Step[], fields: Record<string, any> }}
 */
export function questionnaire(form, version = 0) {
  const { versions, version: latest } = pack.forms[form];
  /** @param {"steps" | "fields"} kind A number in place of one names the version that has it. */
  const all = (kind) =>
    Object.entries((versions[version] ?? versions[latest])[kind]).map(([name, part]) => [
      name,
      typeof part === "number" ? versions[part][kind][name] : part,
    ]);
  return { steps: all("steps").map(([, step]) => step), fields: Object.fromEntries(all("fields")) };
}

/** @type {(step: Step, answers: Answers) => boolean} */
export const isSkipped = (step, answers) => step.skip_if.some((each) => holds(each, answers));
