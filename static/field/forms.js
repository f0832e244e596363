// The forms that the pack describes: their screens in each version, and their own scripts.
/** @import { Answers, Reader, Step } from "../forms/types" */
import { pack } from "./pack.js";

/**
 * @typedef {object} Explanation What is said about a result, beyond its verdict.
 * @property {string[]} [reasons]
 * @property {string[]} [changes] Since the result before.
 * @property {string[]} [steps] More for the family to do.
 * @property {unknown[]} [figures] Elements, shown folded.
 *
 * @typedef {object} Script A module under scoring/. It has only what its form needs.
 * @property {(answers: Answers, model: any) => object} [score]
 * @property {(answers: Answers, result: any) => string} [verdict]
 * @property {(screening: any, verdict: string) => Explanation} [explain]
 * @property {(answers: Answers) => string[]} [slipScores] For a doctor, in a few words each.
 * @property {(answers: Answers) => string} [askAgain] Why the answers need a second look.
 */

/** @type {Map<string, Script & Partial<Reader>>} */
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

/** @type {(draft: { form: string, version?: number, known?: Answers, answers?: Answers }) => Reader} */
export const readerOf = ({ form, version, known, answers }) => ({
  ...scriptOf(form),
  fields: questionnaire(form, version).fields,
  age: known?.age ?? answers?.age,
});
