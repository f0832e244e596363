// The sentences that the server gives, in the language of the page.

/** @type {Record<string, string>} */
export let words = {};

/** @param {Record<string, string>} given */
export function useWords(given) {
  words = given;
}

/**
 * Fills a sentence as Python's % does.
 * @param {string} sentence
 * @param {any} values
 */
export function fill(sentence, values) {
  return sentence.replace(/%%|%(?:\((\w+)\))?(?:\.(\d)f|s)/g, (mark, name, decimals) => {
    if (mark === "%%") return "%";
    const value = name ? values[name] : values;
    return decimals ? value.toFixed(decimals) : value;
  });
}
