// Names and phone numbers however they are written, as screening/matching/ reads them.
// The phone can spell the Latin and Indian scripts alike. Any other matches only itself.
import { rules } from "./pack.js";

/** @type {Map<string, RegExp>} */
const patterns = new Map();
/** @type {Map<string, string>} */
const knownSounds = new Map();

/**
 * @param {string} text
 * @param {[string, string][]} changes
 */
function changed(text, changes) {
  return changes.reduce((result, [source, usual]) => {
    const pattern = patterns.get(source) ?? new RegExp(source, "giu");
    patterns.set(source, pattern);
    return result.replace(pattern, usual);
  }, text);
}

/** @param {string} letter */
function inLatin(letter) {
  const code = letter.codePointAt(0) ?? 0;
  for (const [first, spellings] of rules.NAMES.LETTERS) {
    if (spellings[code - first] !== undefined) return spellings[code - first];
  }
  return letter;
}

/** @param {string} word */
function soundOf(word) {
  const known = knownSounds.get(word);
  if (known !== undefined) return known;
  const { ABBREVIATIONS, AS_WRITTEN, IN_LATIN } = rules.NAMES;
  const whole = new Map(Object.entries(ABBREVIATIONS)).get(word) ?? word;
  const sound = changed(
    [...changed(whole.normalize("NFC"), AS_WRITTEN)].map(inLatin).join(""),
    IN_LATIN,
  );
  knownSounds.set(word, sound);
  return sound;
}

/** @param {string} name */
function wordsOf(name) {
  const bare = name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]|\u093c|['’\p{Cf}]/gu, "")
    .replaceAll("\u0901", "\u0902");
  return bare.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** @param {string} name */
function sounds(name) {
  const { RELATION, TITLES, COURTESY } = rules.NAMES;
  const words = wordsOf(changed(name, [[RELATION, ""]]));
  const untitled = words.filter((word) => !TITLES.includes(word));
  const spoken = (untitled.length ? untitled : words).map(soundOf);
  const own = spoken.map((sound) => changed(sound, [[COURTESY, ""]])).filter(Boolean);
  return own.length ? own : spoken.filter(Boolean);
}

/** @type {[string, string]} */
const UNDOUBLED = ["([a-z])\\1+", "$1"];

/** @param {string} sound */
const outline = (sound) =>
  changed(sound, [[rules.NAMES.SILENT, ""], [rules.NAMES.NASAL, "n"], UNDOUBLED]);

/** @param {string} text */
const consonants = (text) => changed(text, [[`[${rules.NAMES.VOWELS}]`, ""], UNDOUBLED]);

/** @param {string} sounded */
function edges(sounded) {
  const last = sounded.slice(-1);
  return [
    sounded[0] === "a",
    sounded[0] === "h",
    `a${rules.NAMES.VOWELS}`.includes(last) ? last : "",
  ].join();
}

/**
 * @param {string[]} first
 * @param {string[]} second
 */
function soundAlike(first, second) {
  const [short, long] = [first, second]
    .map((words) => outline(words.join("")))
    .sort((a, b) => a.length - b.length);
  if (short !== long) {
    if (consonants(short) !== consonants(long) || consonants(long).length < rules.NAMES.LONG_NAME)
      return false;
    if (![...long].some((_letter, at) => long.slice(0, at) + long.slice(at + 1) === short))
      return false;
  }
  if (first.length === second.length)
    return first.every((word, at) => edges(word) === edges(second[at]));
  return edges(first.join("")) === edges(second.join(""));
}

/**
 * @param {string[]} words
 * @returns {string[][]}
 */
function orders(words) {
  if (words.length < 2 || words.length > rules.NAMES.MOST_WORDS) return [words];
  return words.flatMap((word, at) =>
    orders(words.filter((_other, place) => place !== at)).map((rest) => [word, ...rest]),
  );
}

/**
 * @param {string} first
 * @param {string} second
 */
export function sameName(first, second) {
  const [fewer, more] = [sounds(first), sounds(second)].sort((a, b) => a.length - b.length);
  const [ours, theirs] = [fewer, more].map((words) => words.join(" ").match(/\d+/g)?.sort().join());
  return (
    fewer.length > 0 && ours === theirs && orders(more).some((order) => soundAlike(order, fewer))
  );
}

/** @param {string} sound */
const searched = (sound) =>
  "ah".includes(sound[0]) ? ` ${sound[0]}${outline(sound.slice(1))}` : ` ${outline(sound)}`;

/** @param {string} name */
export function searchText(name) {
  const spoken = wordsOf(name).map(soundOf).filter(Boolean);
  return spoken.map((_word, start) => searched(spoken.slice(start).join(""))).join("");
}

/**
 * A name is found if its search text holds all the terms of any one of these lists.
 * @param {string} query
 */
export function searchTerms(query) {
  const spoken = sounds(query).slice(0, rules.NAMES.MOST_WORDS);
  return spoken.length ? [spoken.map(searched), [searched(spoken.join(""))]] : [];
}

/**
 * The phone has no list of countries' codes, so it goes by a number's last digits.
 * @param {string} digits
 */
export const numberEnd = (digits) => digits.replace(/^0+/, "").slice(-rules.NAMES.LONGEST_NATIONAL);
