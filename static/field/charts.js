// The bars and captions of results/numbers.py, drawn as templates/results/chart.html draws them.
import { h } from "./dom.js";
import { fill, pack, rules, words } from "./pack.js";

export function chart(caption, bars, [start, end]) {
  const span = (left, right) => ({ x: (100 * (left - start)) / (end - start), width: (100 * (right - left)) / (end - start) });
  const draw = ({ label, text, value, colour, range }) => [
    h("div.bar-label", h("span", label), " ", h("b", text)),
    h("svg.bar", { viewBox: "0 0 100 10", preserveAspectRatio: "none", "aria-hidden": "true" },
      h("rect", { ...span(Math.min(value, 0), Math.max(value, 0)), height: 10, fill: colour }),
      range && h("rect", { ...span(...range), y: 4, height: 2 })),
  ];
  return h("figure", h("figcaption", caption), bars.map(draw));
}

const in100 = (probability) => Math.floor(100 * probability + 0.5);

function said(probability) {
  const [{ about, fewer, more }, count] = [pack.numbers, in100(probability)];
  if (count < 1) return fill(fewer, 1);
  return count > rules.HIGHEST_SAID ? fill(more, rules.HIGHEST_SAID) : fill(about, count);
}

// An end that is past what can be said is left open.
function rangeInWords(ends) {
  const [low, high] = ends.map(in100);
  const [hasLow, hasHigh] = [low, high].map((end) => end >= 1 && end <= rules.HIGHEST_SAID);
  if (low === high || !(hasLow || hasHigh)) return "";
  return fill(pack.numbers[hasLow && hasHigh ? "range" : hasLow ? "as_low" : "as_high"], { low, high });
}

export function basis({ result: { base_rate, detail, model }, answers }) {
  if (base_rate == null) return null;
  const source = detail.rates ?? rules.SOURCES[answers.country] ?? Object.values(rules.SOURCES).join(", ");
  const sentences = [fill(pack.numbers.rates, source.replace(/\.+$/, "")), detail.is_calibrated && pack.numbers.calibrated];
  return h("p.hint", [model && `${words.model}: ${model}.`, ...sentences].filter(Boolean).join(" "));
}

export function probabilityChart({ result, answers }) {
  const { probability: chance, base_rate: typical } = result;
  if (chance == null) return null;
  const say = pack.numbers;
  const range = result.probability_low != null && [result.probability_low, result.probability_high];
  const caption = [
    fill(say.sentence, said(chance)).replace(/^./, (first) => first.toUpperCase()),
    range && rangeInWords(range),
    !rules.PERCENT_WITH_DEMENTIA[answers.country] && !result.detail.rates && say.other_country,
  ];
  const bar = (label, value, colour) => ({ label, value, colour, text: fill(say.in_100, said(value)) });
  const bars = [{ ...bar(say.has, chance, rules.HAS), range }, bar(say.typical, typical, rules.TYPICAL)];
  return chart(caption.filter(Boolean).join(" "), bars, [0, 1]);
}
