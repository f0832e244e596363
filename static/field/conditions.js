// Reads the conditions of questionnaires/conditions.py.

/**
 * @typedef {object} Condition
 * @property {string} name
 * @property {unknown[]} one_of
 * @property {number | null} at_least
 */

/**
 * Never holds of a name that is absent. Null is a value: "don't know".
 * @param {Condition} condition
 * @param {Record<string, unknown>} values
 */
export function holds({ name, one_of: wanted, at_least: least }, values) {
  const value = values[name];
  if (least !== null) return typeof value === "number" && value >= least;
  return [value].flat().some((member) => wanted.includes(member));
}
