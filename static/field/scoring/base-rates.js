// The arithmetic of screening/results/base_rates.py. A test holds the two equal.
import { rules } from "../pack.js";

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const rounded = (value) => Number(value.toFixed(rules.DECIMALS));

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const logOdds = (probability) => Math.log(probability / (1 - probability));

export const updated = (baseRate, logLr) =>
  logLr ? (1 + Math.tanh((logOdds(baseRate) + logLr) / 2)) / 2 : baseRate;

function interpolated(percentages, age) {
  const known = rules.AGES.map((at, place) => [at, percentages[place] / 100]).filter(([, rate]) => rate);
  const next = known.findIndex(([at]) => age < at);
  if (next < 0) return known[known.length - 1][1];
  const [older, high] = known[next];
  if (next === 0) return older === rules.AGES[0] ? high : high * 0.5 ** ((older - age) / rules.HALVING_YEARS);
  const [younger, low] = known[next - 1];
  return updated(low, ((age - younger) / (older - younger)) * (logOdds(high) - logOdds(low)));
}

// What a result keeps of its model, as modeling/documents.py has it.
export const localDetail = ({ calibration, base_rates }) =>
  ({ ...(calibration && { is_calibrated: true }), ...(base_rates && { rates: base_rates.source }) });

export function baseRate({ country, age, sex }, { base_rates: local }) {
  if (age < rules.YOUNGEST) return null;
  const tables = rules.PERCENT_WITH_DEMENTIA;
  const countries = local ? [{ female: local.female, male: local.male }] : tables[country] ? [tables[country]] : Object.values(tables);
  const rows = countries.flatMap((table) => (table[sex] ? [table[sex]] : Object.values(table)));
  return sum(rows.map((row) => interpolated(row, age))) / rows.length;
}
