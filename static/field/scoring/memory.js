// The arithmetic of memory_scores.py, instruments/memory/ and the memory predictor.
import { probabilityChart } from "../charts.js";
import { h } from "../dom.js";
import { fill, pack, rules, words } from "../pack.js";
import { baseRate, clamp, localDetail, rounded, sum, updated } from "./base-rates.js";
import { advise } from "./floors.js";

const own = () => pack.forms.memory.data;

const holding = (tests) => Object.keys(tests).filter((name) => tests[name]);

function scoreOrientation(answers) {
  const marks = own().ORIENTATION_ITEMS.map((name) => answers[name]).filter((mark) => mark != null);
  const wrong = marks.length - sum(marks);
  return {
    given: marks.length ? (own().ORIENTATION_ITEMS.length * wrong) / marks.length : 0,
    ifRestNormal: wrong,
    doubts: holding({ few_asked: marks.length < own().SOUND_HALF.asked }),
  };
}

function scoreInformant(answers) {
  const { NO_CHANGE, SOUND_HALF } = own();
  const all = own().IQCODE_ITEMS.map((name) => answers[name]);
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

function calibrated({ intercept, slope, intercept_margin: fixed, slope_margin, correlation }, plain) {
  const [value, growing] = [intercept + slope * plain.value, slope_margin * plain.value];
  const margin = Math.sqrt(Math.max(fixed ** 2 + 2 * correlation * fixed * growing + growing ** 2, 0));
  const reach = (end) => Math.hypot(slope * (end - plain.value), margin);
  return { value, low: value - reach(plain.low), high: value + reach(plain.high) };
}

function logLr(model, line, errors, iqcode, schooling) {
  const at = ([intercept, perError, perPoint]) => intercept + perError * errors + perPoint * iqcode;
  const value = at([line.intercept, line.errors, line.iqcode]);
  const draws = line.resamples.map(at).sort((a, b) => a - b);
  const { none_up_to: start, full_from: end, widening } = model.schooling;
  const share = clamp((schooling - start) / (end - start), 0, 1);
  const shift = share * line.shift;
  const estimate = {
    value: value + shift,
    low: Math.min(quantile(draws, model.range_tail), value) + shift - share * widening,
    high: Math.max(quantile(draws, 1 - model.range_tail), value) + shift + share * widening,
  };
  // What a family reports stands anywhere.
  return model.calibration && line !== model.lines.informant ? calibrated(model.calibration, estimate) : estimate;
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

export function score(answers, model) {
  const [orientation, informant] = [scoreOrientation(answers), scoreInformant(answers)];
  const schooling = answers.education_years ?? own().STRICTEST_SCHOOLING;
  const reading = strongestReading(model, orientation, informant, schooling);
  const typical = baseRate(answers, model);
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
  const { advice = "no_signs", reasons } = advise(pack.forms.memory.floors, { ...answers, ...measures });

  const result = { status: "scored", advice, base_rate: typical, detail: { reasons, doubts, ...localDetail(model) } };
  if (orientation.doubts.length && informant.doubts.length && advice !== "see_doctor") {
    return { ...result, status: "insufficient" };
  }
  if (answers.education_years == null || !typical) return result;
  return { ...result, probability, probability_low: updated(typical, reading.low), probability_high: updated(typical, reading.high) };
}

// No headline may say less than the answers below it, nor more.
export function verdict(answers, { status, advice, detail: { reasons } }) {
  const { IQCODE_ITEMS, ORIENTATION_ITEMS, NO_CHANGE, NOTICED, SAYS_NOTHING_ALONE } = own();
  if (advice === "see_doctor") return reasons.includes("rapid_decline") ? "see_doctor_soon" : "see_doctor";
  const isWorse = IQCODE_ITEMS.some((name) => answers[name] > NO_CHANGE);
  const isNoticed = NOTICED.some((name) => [answers[name]].flat().some(Boolean));
  if (advice === "no_signs") return isWorse || isNoticed ? "no_signs_noticed" : "no_signs";
  const isAmiss = isWorse || ORIENTATION_ITEMS.some((name) => answers[name] === 0);
  const silent = isAmiss ? ["doubtful"] : SAYS_NOTHING_ALONE;
  return status === "scored" && reasons.some((code) => !silent.includes(code)) ? "follow_up" : "incomplete";
}

function beforeNumber({ answers, result }) {
  const { WORDS, HIGH_PROBABILITY, UNUSUAL_BEFORE_AGE, RAISE_THE_NUMBER } = own();
  if (answers.age < rules.YOUNGEST) return [WORDS.too_young];
  if (answers.education_years == null) return [WORDS.no_schooling];
  if (result.probability == null) return [];
  const isLow = result.advice === "see_doctor" && result.probability < HIGH_PROBABILITY;
  return [
    isLow && (answers.age < UNUSUAL_BEFORE_AGE ? WORDS.unusual_at_this_age : WORDS.low_number),
    answers.hindrances?.some((each) => RAISE_THE_NUMBER.includes(each)) && WORDS.too_high,
  ].filter(Boolean);
}

export function explain(screening, verdict) {
  const { DOUBTS, HISTORY_ADVICE, WARNING_ADVICE, WORDS, OF_THE_MODEL } = own();
  const { answers, result: { detail: { reasons, doubts } } } = screening;
  const said = reasons.filter((code) => ![...OF_THE_MODEL, "doubtful"].includes(code));
  // The ratio of one faultless half says only that the other half is missing.
  if (verdict !== "incomplete") said.push(...reasons.filter((code) => OF_THE_MODEL.includes(code)).slice(0, 1));
  return {
    steps: [
      ...(answers.warning_signs ?? []).map((sign) => WARNING_ADVICE[sign]),
      ...(answers.history ?? []).map((sign) => HISTORY_ADVICE[sign]).filter(Boolean),
      ...doubts.map((doubt) => DOUBTS[doubt][1]),
    ],
    reasons: [
      ...said.map((code) => pack.forms.memory.reasons[code]),
      ...(["incomplete", "follow_up"].includes(verdict) ? doubts.map((doubt) => DOUBTS[doubt][0]) : []),
    ],
    figures: [beforeNumber(screening).map((line) => h("p", line)), probabilityChart(screening), h("p.hint", WORDS.not_a_diagnosis)],
  };
}

export function slipScores(answers) {
  const marks = own().ORIENTATION_ITEMS.map((name) => answers[name]).filter((mark) => mark != null);
  const rated = own().IQCODE_ITEMS.map((name) => answers[name]).filter(Number.isFinite);
  return [
    marks.length > 0 && fill(words.slip_orientation, { wrong: marks.length - sum(marks), asked: marks.length }),
    rated.length > 0 && `IQCODE ${(sum(rated) / rated.length).toFixed(2)}`,
  ].filter(Boolean);
}

export const askAgain = (answers) =>
  scoreInformant(answers).doubts.includes("read_backwards") ? own().DOUBTS.read_backwards.join(" ") : "";
