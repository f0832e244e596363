// Days are "YYYY-MM-DD" in the site's time zone. The phone's clock is checked before it is used.
import { pack, rules } from "./pack.js";

export const DAY = 86_400_000;
const formats = new Map();

function format(language, options) {
  const key = JSON.stringify([language, options]);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(language, options));
  return formats.get(key);
}

// `now` is the best guess at the true time, from the last sync.
export function readClock({ synced_at, clock_error = 0 }) {
  const shown = Date.now();
  const last = synced_at ? Date.parse(synced_at) : shown;
  const tolerance = 1000 * rules.CLOCK_TOLERANCE_SECONDS;
  const isPossible = (time) => time >= last - tolerance && time <= last + rules.CLOCK_TRUSTED_DAYS * DAY;
  // She may or may not have set the clock since. The earlier guess makes no referral late.
  const guesses = Math.abs(clock_error) > tolerance ? [shown, shown - clock_error] : [shown];
  return {
    now: guesses.sort((a, b) => a - b).find(isPossible) ?? last,
    isBehind: shown < last - tolerance,
    isWrong: !isPossible(shown) || Math.abs(clock_error) > tolerance,
  };
}

export function dayIn(timeZone, time) {
  const options = { timeZone, year: "numeric", month: "2-digit", day: "2-digit" };
  const parts = format("en", options).formatToParts(time);
  return ["year", "month", "day"].map((type) => parts.find((part) => part.type === type).value).join("-");
}

// Remembered, since today's list adds the same few intervals to the same days thousands of times.
const sums = {};
export const addDays = (day, days) => ((sums[days] ??= {})[day] ??= new Date(Date.parse(day) + days * DAY).toISOString().slice(0, 10));

export const yearsBetween = (earlier, later) =>
  later.slice(0, 4) - earlier.slice(0, 4) - (later.slice(5) < earlier.slice(5));

// As the server writes a day. A browser may lack the language's months, or use another calendar for it.
export const sayDay = (day) => `${Number(day.slice(8, 10))} ${pack.months[day.slice(5, 7) - 1]} ${day.slice(0, 4)}`;

export function sayTime(time, timeZone) {
  const [day, month, year] = format("en-GB", { dateStyle: "short", timeZone }).format(Date.parse(time)).split("/");
  return `${sayDay(`${year}-${month}-${day}`)}, ${format("en-GB", { timeStyle: "short", timeZone }).format(Date.parse(time))}`;
}
