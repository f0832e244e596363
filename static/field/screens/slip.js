// The slip that the family carries: four lines to copy, send or print, and a code to scan.
// Anyone in the household may read it, so it holds no typed reason and nothing from a care visit.
import { sayDay } from "../dates.js";
import { button, h } from "../dom.js";
import { scriptOf } from "../forms.js";
import { pack, words } from "../pack.js";
import { reviewState } from "../pathway/standing.js";
import { historyFor } from "../people.js";
import { generate } from "../vendor/lean-qr/nano.js";

/** @typedef {Record<string, any>} Row */

const CLINIC = new URL("/clinic/", location.href);

/**
 * Their latest main check that counts, with its row in the table.
 * @param {Row} person
 * @returns {Row | undefined}
 */
function latestCheck(person) {
  const { checks } = historyFor(person);
  const counted = person.screenings.filter((/** @type {Row} */ { id, form }) => {
    const check = checks.get(id);
    return form === pack.main && check && !check.isWithdrawn && reviewState(check) !== "rejected";
  });
  const latest = counted.pop();
  return latest && { ...latest, value: checks.get(latest.id).advised.value };
}

/**
 * The reason, and the scores if they may be shown.
 * @param {Row} site
 * @param {Row} person
 * @param {Row} slip
 * @returns {string[]}
 */
function forDoctor(site, person, slip) {
  /** @type {{ live: Row[], steps: Row[] }} */
  const { live, steps } = historyFor(person);
  const check = latestCheck(person);
  const scores = check ? (scriptOf(pack.main).slipScores?.(check.answers) ?? []) : [];
  const lines = (/** @type {string} */ reason) => [reason, scores.join(" · ")].filter(Boolean);
  if (steps.some(({ urgent }) => urgent)) return lines(words.slip_urgent);
  if (slip.follows || live.some(({ kind, value }) => kind === "finding" && value === "dementia"))
    return lines(words.slip_review);
  if (site.clinicians_blind) return [words.slip_assess];
  if (check?.value === "see_doctor_soon") return lines(words.slip_soon);
  return lines(check?.value === "see_doctor" ? words.slip_signs : words.slip_assess);
}

/** @param {string} code */
function qrCode(code) {
  const canvas = h("canvas.qr", { role: "img", "aria-label": words.qr_code });
  const encode = /** @type {(text: string) => any} */ (/** @type {unknown} */ (generate));
  encode(`${CLINIC}#${code}`).toCanvas(canvas, { off: [255, 255, 255] });
  return canvas;
}

/**
 * It names no one, since others may read it.
 * @param {Row} person
 * @param {string} text
 */
function sendButton(person, text) {
  const share = () => navigator.share({ text }).catch(() => {});
  const sms = `sms:${person.phone ?? ""}?body=${encodeURIComponent(text)}`;
  return typeof navigator.share === "function"
    ? button("button.button.quiet", words.share, share)
    : h("a.button.quiet", { href: sms }, words.share);
}

/**
 * @param {any} book
 * @param {Row} person
 * @param {Row} slip
 * @param {boolean} isAwaited They have yet to take it to a doctor.
 */
export function slipCard(book, person, slip, isAwaited) {
  const facility = book.setup.facilities.find((/** @type {Row} */ { id }) => id === slip.facility);
  const where = `${facility?.name ?? words.nearest_doctor}, ${sayDay(slip.due_on)}`;
  const address = `${CLINIC.host}${CLINIC.pathname}`;
  const lines = [where, ...(isAwaited ? forDoctor(book.siteOf(person), person, slip) : [])];
  const code = [h("span.code", slip.code), " ", h("span.address", address)];
  return [
    h(
      "div.card.slip",
      h(
        "ol",
        h("li", { translate: "no" }, code),
        lines.map((line) => h("li", line)),
      ),
      isAwaited && qrCode(slip.code),
    ),
    isAwaited && [
      sendButton(person, [`${words.code} ${slip.code} ${address}`, ...lines].join("\n")),
      button("button.button.quiet", words.print, () => window.print()),
    ],
  ];
}
