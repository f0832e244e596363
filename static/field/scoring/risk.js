// The arithmetic of models/risk.py, instruments/risk/ and the risk predictor.
import { inWords, plainDigits, plainLine } from "../../forms/answers.js";
import { chart, probabilityChart } from "../charts.js";
import { h } from "../dom.js";
import { questionnaire } from "../forms.js";
import { fill, pack, rules, words } from "../pack.js";
import { baseRate, clamp, localDetail, rounded, sum, updated } from "./base-rates.js";
import { advise } from "./floors.js";

const own = () => pack.forms.risk.data;

const inMmhg = (pressure) => (pressure >= own().CMHG[0] && pressure <= own().CMHG[1] ? pressure * 10 : pressure);

export function reread(name, value) {
  const mmhg = inMmhg(value);
  return name === "systolic_bp" && mmhg !== value ? { measure: mmhg, query: fill(words.cmhg, { value, mmhg: Number(mmhg.toFixed(1)) }) } : null;
}

// Both imperial units in one box, as in 5'10" and 11 st 4, and both pressures, as in 130/80.
export function spread(given) {
  const typed = { ...given };
  const word = (name) => plainLine(plainDigits(typed[name]?.[0] ?? "")).toLowerCase();
  for (const [metric, units] of Object.entries(own().IMPERIAL)) {
    const [large, small] = Object.keys(units);
    for (const name of [metric, large]) {
      const both = word(name).match(`^(?:${own().IN_ONE_BOX[metric]})$`);
      const moved = both ? [[large, both[1]], [small, both[2]]].filter(([, text]) => text) : [];
      // What stands in the other boxes is never overwritten.
      if (!both || moved.some(([box]) => box !== name && word(box))) continue;
      for (const [box, text] of [[name, ""], ...moved]) typed[box] = [text];
    }
  }
  const pressures = word("systolic_bp").match(`^(?:${own().BOTH_PRESSURES})$`);
  return pressures ? { ...typed, systolic_bp: [String(Math.max(pressures[1], pressures[2]))] } : typed;
}

// 11 stones beside 154 pounds is one weight, given twice.
function inMetric(units, answers) {
  const [large, small] = Object.entries(units).map(([unit, worth]) => (answers[unit] ?? 0) * worth);
  const largeUnit = Math.max(...Object.values(units));
  return Math.abs(small - large) < largeUnit && largeUnit <= small ? small : large + small;
}

export function unlikely(answers) {
  const added = Object.values(own().IMPERIAL).flatMap((units) => {
    const [[large, largeWorth], [small, worth]] = Object.entries(units);
    const part = (answers[small] ?? 0) * worth;
    return answers[large] && largeWorth < part && part < inMetric(units, answers) ? [[small, words.added]] : [];
  });
  return Object.fromEntries(added);
}

// The measures that other answers imply, and what is wrong with them.
export function reconcile(answers) {
  const [derived, errors] = [{}, {}];
  function workOut(name, value) {
    const [low, high] = questionnaire("risk").fields[name].possible;
    const given = answers[name];
    if (value < low || value > high) errors[name] = fill(words.impossible, value);
    else if (given == null) derived[name] = value;
    else if (Math.abs(given - value) > own().ROUNDING * Math.max(given, value)) errors[name] = fill(words.disagrees, value);
  }
  for (const [metric, units] of Object.entries(own().IMPERIAL)) {
    const amount = inMetric(units, answers);
    if (amount) workOut(metric, Number(amount.toFixed(8)));
  }
  const [height, weight] = Object.keys(own().IMPERIAL).map((metric) => answers[metric] ?? derived[metric]);
  if (height && weight) workOut("bmi", weight / (height / 100) ** 2);
  return { derived, errors };
}

const featuresOf = (answers) => ({ ...answers, ...reconcile(answers).derived, systolic_bp: inMmhg(answers.systolic_bp) });

export function score(answers, model) {
  const typical = baseRate(answers, model);
  if (!typical) return { status: "insufficient", advice: null, detail: {} };
  const features = featuresOf(answers);
  const contributions = {};
  for (const [name, { thresholds, values }] of Object.entries(model.fields)) {
    if (features[name] != null) contributions[name] = values[thresholds.filter((at) => at <= features[name]).length];
  }
  const total = sum(Object.values(contributions));
  const held = clamp(total, Math.log(model.limit.low), Math.log(model.limit.high));
  if (held !== total) contributions.limit = held - total;
  const measures = { likelihood_ratio: Math.exp(held), probability: updated(typical, held) };
  const { advice = null, reasons } = advise(pack.forms.risk.floors, { likelihood_ratio: rounded(measures.likelihood_ratio), probability: rounded(measures.probability) });
  return { status: "scored", advice, base_rate: typical, ...measures, detail: { reasons, contributions, ...localDetail(model) } };
}

export const verdict = (_answers, result) => (result.probability == null ? "too_young" : (result.advice ?? "not_raised"));

function contributionsChart({ form, form_version, result, answers }) {
  const parts = Object.entries(result.detail.contributions ?? {});
  if (!parts.length) return null;
  const [{ WORDS }, { fields }, measures] = [own(), questionnaire(form, form_version), featuresOf(answers)];
  const { probability, base_rate: typical } = result;
  const total = sum(parts.map(([, part]) => part));
  const scale = 100 * (Math.abs(total) < 1e-9 ? typical * (1 - typical) : (probability - typical) / total);
  parts.sort(([a, first], [b, second]) => (a === "limit") - (b === "limit") || second - first);
  let running = 100 * typical;
  const bars = parts.map(([name, part]) => {
    // Rounding the running total keeps the printed figures adding up.
    const step = -running.toFixed(1) + Number((running += scale * part).toFixed(1));
    return {
      label: name in fields ? `${fields[name].short}: ${inWords(fields[name], measures[name])}` : WORDS.limit,
      value: scale * part,
      text: step ? (step > 0 ? "+" : "−") + Math.abs(step).toFixed(1) : "0",
      colour: part > 0 ? rules.HAS : rules.HAS_NOT,
    };
  });
  const reach = Math.max(1, ...bars.map(({ value }) => Math.abs(value)));
  const caption = [fill(WORDS.caption, { start: 100 * typical, end: running }), result.detail.contributions.limit && WORDS.why_limit];
  return [h("h2", words.drivers), chart(caption.filter(Boolean).join(" "), bars, [-reach, reach])];
}

export function explain(screening) {
  if (screening.result.probability == null) return {};
  const { associations, no_range } = own().WORDS;
  return { figures: [probabilityChart(screening), contributionsChart(screening), h("p.hint", `${associations} ${no_range}`)] };
}
