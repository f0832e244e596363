// Reads what was typed, by the limits that the server gives for each field.
import { questionnaire, scriptOf } from "./forms.js";
import { fill, rules, words } from "./pack.js";

// What the site's forms send for "don't know" and "none of these".
export const [UNKNOWN, NONE] = ["unknown", "none"];

// Unicode keeps each script's digits together, from 0 to 9.
export function plainDigits(text) {
  return text.normalize("NFKC").replace(/[^\P{Nd}0-9]/gu, (digit) => {
    let first = digit.codePointAt(0);
    while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first -= 1;
    return (digit.codePointAt(0) - first) % 10;
  });
}

export const plainLine = (text) => text.replace(/[\s\p{Cc}]+/gu, " ").trim();

const brief = (number) => Number(number.toFixed(1));

function query(field, value) {
  const [low, high] = field.usual;
  return value < low || value > high ? fill(words.unusual, { value: brief(value), low, high }) : "";
}

// `reread` may take the number to be in another unit.
export function readNumber(field, typed, reread) {
  const text = plainDigits(typed).trim();
  if (!text) return { value: null };
  const value = /^(\d+([.,]\d*)?|[.,]\d+)$/.test(text) ? Number(text.replace(",", ".")) : NaN;
  const [low, high] = field.possible;
  const { measure = value, query: otherUnit } = reread?.(value) ?? {};
  if (!(measure >= low && measure <= high)) return { error: fill(words.out_of_range, { low, high }) };
  if (field.whole && !Number.isInteger(value)) return { error: words.whole_number };
  return { value, query: otherUnit ?? query(field, value) };
}

// `typed` is the list of values that the form has under that name.
function readAnswer(field, typed, reread) {
  const [text = ""] = typed;
  if (field.kind === "number") return readNumber(field, text, reread);
  if (field.kind === "checkbox") {
    return typed.length ? { value: typed.filter((sign) => sign !== NONE) } : { error: words.tick_any };
  }
  if (field.kind === "textarea") {
    const value = text.replace(/[^\P{Cc}\n]/gu, " ").trim();
    return value.length > field.max_length ? { error: fill(words.too_long, field.max_length) } : { value: value || null };
  }
  if (!text) return { error: words.choose };
  return { value: text === UNKNOWN ? null : /^\d+$/.test(text) ? Number(text) : text };
}

export const schoolingQuery = ({ age, education_years: years }) =>
  (age && years > age - rules.SCHOOL_AGE ? fill(words.too_many_years, { years, age }) : "");

// One screen's answers, what is wrong with them, and what deserves a second look.
export function readStep({ form, version, known, answers: saved }, step, given) {
  const [{ fields }, { reread, reconcile, spread, queries: unlikely }] = [questionnaire(form, version), scriptOf(form)];
  const typed = spread?.(given) ?? given;
  const [answers, errors, queries] = [{}, {}, {}];
  for (const name of step.fields) {
    const { value = null, error, query } = readAnswer(fields[name], typed[name] ?? [], (number) => reread?.(name, number));
    answers[name] = value;
    if (error || (value === null && step.required.includes(name))) errors[name] = error ?? words.required;
    if (query) queries[name] = query;
  }
  if (reconcile && !Object.keys(errors).length) {
    const worked = reconcile(answers);
    Object.assign(errors, worked.errors);
    for (const [name, value] of Object.entries(worked.derived)) {
      const doubt = query(fields[name], value);
      if (doubt) queries[name] = doubt;
    }
  }
  // The age was given on another screen, and some answers must fit it.
  const withAge = { age: known?.age ?? saved?.age, ...answers };
  const doubts = Object.entries({ education_years: schoolingQuery(withAge), ...unlikely?.(withAge) });
  for (const [name, doubt] of doubts) if (doubt && step.fields.includes(name)) queries[name] = doubt;
  return { answers, errors, queries };
}

// A saved answer, as its form would send it.
export function asTyped(field, value) {
  if (value === undefined) return [];
  if (field.kind === "checkbox") return value?.length ? value : [NONE];
  return [String(value ?? (field.options.length ? UNKNOWN : ""))];
}

export function inWords(field, value) {
  if (field.kind === "number" && value != null) return String(brief(value));
  const labels = new Map(field.options);
  const said = asTyped(field, value).map((typed) => labels.get(typed) ?? (value == null ? "" : typed));
  return said.join("; ") || words.not_given;
}
