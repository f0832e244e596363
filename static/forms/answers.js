// Reads what was typed, by the limits that the server gives for each field.
/** @import { Answers, Field, Reader, Remarks, Step, Typed } from "./types" */
import { fill, words } from "./words.js";

// What the site's forms send for "don't know" and "none of these".
export const [UNKNOWN, NONE] = ["unknown", "none"];

/** @typedef {{ value?: any, error?: string, query?: string }} Verdict */

/** @param {string} text Unicode keeps each script's digits together, from 0 to 9. */
export function plainDigits(text) {
  return text.normalize("NFKC").replace(/[^\P{Nd}0-9]/gu, (digit) => {
    const code = digit.codePointAt(0) ?? 0;
    let first = code;
    while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first -= 1;
    return String((code - first) % 10);
  });
}

/** @param {string} text */
export const plainLine = (text) => text.replace(/[\s\p{Cc}]+/gu, " ").trim();

/** @param {number} number */
const brief = (number) => Number(number.toFixed(1));

/** @type {(field: Field, years: number, age?: number) => string | undefined} */
export function tooManyYears({ since_age }, years, age = Infinity) {
  if (since_age !== null && years > age - since_age)
    return fill(words.too_many_years, { years, age });
}

/** @type {(field: Field, value: number) => string | undefined} */
function unusual({ usual: [low, high] }, value) {
  if (value < low || value > high) return fill(words.unusual, { value: brief(value), low, high });
}

/** @type {(field: Field, typed: string, reread?: (value: number) => any) => Verdict} */
export function readNumber(field, typed, reread) {
  const text = plainDigits(typed).trim();
  if (!text) return { value: null };
  const value = /^(\d+([.,]\d*)?|[.,]\d+)$/.test(text) ? Number(text.replace(",", ".")) : NaN;
  const [low, high] = field.possible;
  const { measure = value, query: otherUnit } = reread?.(value) ?? {};
  if (!(measure >= low && measure <= high))
    return { error: fill(words.out_of_range, { low, high }) };
  if (field.whole && !Number.isInteger(value)) return { error: words.whole_number };
  return { value, query: otherUnit };
}

/** @type {(field: Field, typed: string[], reread: (value: number) => any) => Verdict} */
function readAnswer(field, typed, reread) {
  const [text = ""] = typed;
  if (field.kind === "number") return readNumber(field, text, reread);
  if (field.kind === "checkbox") {
    return typed.length
      ? { value: typed.filter((sign) => sign !== NONE) }
      : { error: words.tick_any };
  }
  if (field.kind === "textarea") {
    const value = text
      .replace(/\r\n/g, "\n")
      .replace(/[^\P{Cc}\n\t]/gu, " ")
      .trim();
    const isLong = [...value].length > field.max_length;
    return isLong ? { error: fill(words.too_long, field.max_length) } : { value: value || null };
  }
  if (!text) return { error: words.choose };
  return { value: text === UNKNOWN ? null : /^\d+$/.test(text) ? Number(text) : text };
}

/**
 * One screen's answers, what is wrong with them, and what deserves a second look.
 * @type {(reader: Reader, step: Step, typed: Typed) => { answers: Answers, errors: Remarks, queries: Remarks }}
 */
export function readStep({ fields, age, spread, reread, reconcile, unlikely }, step, given) {
  const typed = spread?.(given) ?? given;
  /** @type {Answers[]} */
  const [answers, errors, queries] = [{}, {}, {}];
  for (const name of step.fields) {
    const verdict = readAnswer(fields[name], typed[name] ?? [], (number) => reread?.(name, number));
    answers[name] = verdict.value ?? null;
    if (verdict.error) errors[name] = verdict.error;
    else if (answers[name] === null && step.required.includes(name)) errors[name] = words.required;
    if (verdict.query) queries[name] = verdict.query;
  }
  const worked = Object.keys(errors).length ? undefined : reconcile?.(answers);
  for (const [name, value] of Object.entries({ ...answers, ...worked?.derived })) {
    if (fields[name].kind !== "number" || value === null || queries[name]) continue;
    const doubt =
      tooManyYears(fields[name], value, answers.age ?? age) ?? unusual(fields[name], value);
    if (doubt) queries[name] = doubt;
  }
  return {
    answers,
    errors: { ...errors, ...worked?.errors },
    queries: { ...queries, ...unlikely?.(answers) },
  };
}

/** @type {(field: Field, value: any) => string[]} A saved answer, as its form would send it. */
export function asTyped(field, value) {
  if (value === undefined) return [];
  if (field.kind === "checkbox") return value?.length ? value : [NONE];
  return [String(value ?? (field.options.length ? UNKNOWN : ""))];
}

/** @type {(field: Field, value: any) => string} */
export function inWords(field, value) {
  if (field.kind === "number" && typeof value === "number") return String(brief(value));
  const labels = new Map(field.options);
  const said = asTyped(field, value).map(
    (typed) => labels.get(typed) ?? (value === null ? "" : typed),
  );
  return said.join("; ") || field.if_blank;
}
