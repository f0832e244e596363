// The path of screening/instruments/assess.py. A form with no script is scored by its floors.
import { inWords } from "../../forms/answers.js";
import { questionnaire, scriptOf } from "../forms.js";
import { pack, rules } from "../pack.js";
import { advise } from "./floors.js";

export function assess(form, given, model) {
  if (given.urgent_signs?.length) return { status: "urgent", advice: "urgent", detail: {} };
  const { score } = scriptOf(form);
  if (score) return score(given, model);
  const { floors, advice_otherwise } = pack.forms[form];
  const unknown = Object.fromEntries(Object.keys(questionnaire(form).fields).map((name) => [name, null]));
  const { advice = advice_otherwise, reasons } = advise(floors, { ...unknown, ...given });
  return { status: "scored", advice, detail: { reasons } };
}

// Its key among the form's verdicts.
export function verdictOf({ form, answers, result }) {
  if (result.status === "urgent") return "urgent";
  return scriptOf(form).verdict?.(answers, result) ?? result.advice ?? rules.NO_ADVICE;
}

// The verdict's sentences, and the reasons for it.
export function explain(screening) {
  const { form, answers, result } = screening;
  const verdict = verdictOf(screening);
  if (verdict === "urgent") {
    const reasons = answers.urgent_signs.map((sign) => inWords(pack.about.urgent_signs, [sign]));
    return { ...pack.urgent.verdict, steps: [pack.urgent.stay], changes: [], reasons: [...reasons, pack.urgent.why], figures: [] };
  }
  const { verdicts, reasons } = pack.forms[form];
  const usual = { steps: [], changes: [], figures: [], reasons: (result.detail.reasons ?? []).map((code) => reasons[code]) };
  return { ...verdicts[verdict], ...usual, ...scriptOf(form).explain?.(screening, verdict) };
}
