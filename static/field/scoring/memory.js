// The arithmetic of memory_scores.py, results/memory.py and the memory predictor.
import { rules } from "../pack.js";
import { baseRate, clamp, rounded, sum, updated } from "./base-rates.js";
import { advise } from "./floors.js";

const holding = (tests) => Object.keys(tests).filter((name) => tests[name]);

function scoreOrientation(answers) {
  const marks = rules.ORIENTATION_ITEMS.map((name) => answers[name]).filter((mark) => mark != null);
  const wrong = marks.length - sum(marks);
  return {
    given: marks.length ? (rules.ORIENTATION_ITEMS.length * wrong) / marks.length : 0,
    ifRestNormal: wrong,
    doubts: holding({ few_asked: marks.length < rules.SOUND_HALF.asked }),
  };
}

export function scoreInformant(answers) {
  const { NO_CHANGE, SOUND_HALF } = rules;
  const all = rules.IQCODE_ITEMS.map((name) => answers[name]);
  const rated = all.filter(Number.isFinite);
  const pointsWorse = sum(rated.map((rating) => Math.max(rating - NO_CHANGE, 0)));
  const dontKnows = all.filter((rating) => rating !== "na").length - rated.length;
  return {
    given: rated.length ? NO_CHANGE + pointsWorse / rated.length : 0,
    muchWorse: rated.filter((rating) => rating === 5).length,
    ifRestNormal: NO_CHANGE + pointsWorse / all.length,
    doubts: holding({
      few_rated: rated.length < SOUND_HALF.rated,
      many_dont_knows: rated.length >= SOUND_HALF.rated && dontKnows > SOUND_HALF.dont_knows,
      read_backwards: rated.filter((rating) => rating < NO_CHANGE).length > SOUND_HALF.improved,
      short_acquaintance: (answers.informant_years ?? Infinity) < SOUND_HALF.years_known,
    }),
  };
}

function quantile(sorted, share) {
  const place = share * (sorted.length - 1);
  const below = Math.floor(place);
  return sorted[below] + (place - below) * (sorted[below + 1] - sorted[below]);
}

function logLr(model, line, errors, iqcode, schooling) {
  const at = ([intercept, perError, perPoint]) => intercept + perError * errors + perPoint * iqcode;
  const value = at([line.intercept, line.errors, line.iqcode]);
  const draws = line.resamples.map(at).sort((a, b) => a - b);
  const { none_up_to: start, full_from: end, widening } = model.schooling;
  const share = clamp((schooling - start) / (end - start), 0, 1);
  const shift = share * line.shift;
  return {
    value: value + shift,
    low: Math.min(quantile(draws, model.range_tail), value) + shift - share * widening,
    high: Math.max(quantile(draws, 1 - model.range_tail), value) + shift + share * widening,
  };
}

// A doubtful half may add to the other, but never weakens it.
function strongestReading(model, orientation, informant, schooling) {
  const [errors, iqcode] = [orientation, informant].map((half) => (half.doubts.length ? half.ifRestNormal : half.given));
  const both = logLr(model, model.lines.both, errors, iqcode, schooling);
  if (!orientation.doubts.length === !informant.doubts.length) return both;
  const soundLine = model.lines[orientation.doubts.length ? "informant" : "orientation"];
  const alone = logLr(model, soundLine, errors, iqcode, schooling);
  return alone.value > both.value ? alone : both;
}

export function scoreMemory(answers, model) {
  const [orientation, informant] = [scoreOrientation(answers), scoreInformant(answers)];
  const schooling = answers.education_years ?? rules.STRICTEST_SCHOOLING;
  const reading = strongestReading(model, orientation, informant, schooling);
  const typical = baseRate(answers);
  const probability = typical ? updated(typical, reading.value) : 0;
  const doubts = [...orientation.doubts, ...informant.doubts];
  const alone = Math.exp(logLr(model, model.lines.informant, 0, informant.given, schooling).value);
  const measures = {
    schooling,
    likelihood_ratio: rounded(Math.exp(reading.value)),
    probability: rounded(probability),
    errors: rounded(orientation.given),
    iqcode: rounded(informant.given),
    much_worse: informant.muchWorse,
    doubts: doubts.length,
    ...(!informant.doubts.length && { sound_iqcode: rounded(informant.given), informant_ratio: rounded(alone) }),
  };
  const { advice = "no_signs", reasons } = advise(rules.FLOORS, { ...answers, ...measures });

  const result = { status: "scored", advice, base_rate: typical, detail: { reasons, doubts } };
  if (orientation.doubts.length && informant.doubts.length && advice !== "see_doctor") {
    return { ...result, status: "insufficient" };
  }
  if (answers.education_years == null || !typical) return result;
  return { ...result, probability, probability_low: updated(typical, reading.low), probability_high: updated(typical, reading.high) };
}
