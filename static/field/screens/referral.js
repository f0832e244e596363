// Making a referral, its slip, and what came of it.
import { addDays, sayDay } from "../dates.js";
import { backTo, button, go, goOn, h, href, input, oneAtATime, radios, showErrors, table, taps } from "../dom.js";
import { pack, rules, words } from "../pack.js";
import { LEFT } from "../people.js";
import { verdictOf } from "../scoring/assess.js";
import { randomBytes } from "../storage/sealing.js";
import { heading, recordLeaving } from "./person.js";

const FURTHEST_DAYS = 366;

const newCode = () =>
  Array.from(randomBytes(rules.CODE_LENGTH), (byte) => rules.CODE_SIGNS[byte % rules.CODE_SIGNS.length]).join("");

export function refer({ book, person, screening }) {
  const { referral } = screening;
  const top = [backTo("result", person.id, screening.id), heading(person, words.refer)];
  const facilities = book.setup.facilities.filter(({ site }) => site === book.siteOf(person).id);
  if (!facilities.length) return [top, h("p.card.notice", words.no_facilities)];
  const today = book.today(person);

  async function submit({ target: form }) {
    const { facility, due_on } = Object.fromEntries(new FormData(form));
    const isSoon = due_on === referral?.due_on || (due_on >= today && due_on <= addDays(today, FURTHEST_DAYS));
    if (showErrors(form, { facility: !facility && words.choose, due_on: !isSoon && words.bad_day })) return;
    const slip = { facility: Number(facility), due_on, code: referral?.code ?? newCode() };
    await book.queue(person, { kind: "referral", screening_id: screening.id, ...slip }, { shown: { isRevision: Boolean(referral) } });
    go("referral", person.id, screening.id);
  }

  const chosen = facilities.length === 1 ? facilities[0].id : referral?.facility;
  const due = referral?.due_on ?? addDays(today, rules.REFERRAL_DAYS[verdictOf(screening)] ?? 0);
  return [top, h("form", { novalidate: true, onsubmit: oneAtATime(submit) },
    radios("facility", words.facility, facilities.map(({ id, name }) => [id, name]), chosen),
    input("due_on", words.due_on, { tag: "input", type: "date", value: due, min: today }),
    h("button.button", words.save))];
}

// The message names no one and no illness, since others may read it.
function shareButton(person, rows) {
  const text = rows.map((row) => row.join(": ")).join("\n");
  if (navigator.share) return button("button.button.quiet", words.share, () => navigator.share({ text }).catch(() => {}));
  return h("a.button.quiet", { href: `sms:${person.phone ?? ""}?body=${encodeURIComponent(text)}` }, words.share);
}

export function referralPage(context) {
  const { book, person, screening } = context;
  if (!screening.referral) return refer(context);
  const { code, facility, due_on, state, diagnosis } = screening.referral;
  const place = book.setup.facilities.find(({ id }) => id === facility)?.name ?? words.not_given;
  const rows = [[words.code, code], [words.place, place], [words.day, sayDay(due_on)]];
  const { open, ...outcomes } = pack.outcomes;

  async function record(outcome) {
    const fields = { kind: "outcome", screening_id: screening.id, state: outcome };
    if (LEFT.includes(outcome)) return recordLeaving(book, person, fields);
    await book.queue(person, { ...fields, diagnosis: (outcome === "attended" && diagnosis) || null });
    outcome === "attended" ? goOn("diagnosis", person.id, screening.id) : go("today");
  }

  return [
    backTo("result", person.id, screening.id),
    heading(person, words.slip),
    h("p", words.copy_slip),
    h("div.card.slip", h("p.code", { translate: "no" }, code), table(rows.slice(1))),
    shareButton(person, rows),
    h("a.button", { href: href("today") }, words.done),
    h("h2", words.what_happened),
    state !== "open" && h("p.card", [pack.outcomes[state], pack.diagnoses[diagnosis]].filter(Boolean).join(": ")),
    taps(outcomes, record),
    state === "open" && h("a.link", { href: href("refer", person.id, screening.id) }, words.change_slip),
  ];
}

export function diagnosis({ book, person, screening }) {
  async function record(found) {
    if (found in pack.diagnoses) await book.queue(person, { kind: "outcome", screening_id: screening.id, state: "attended", diagnosis: found });
    go("today");
  }
  const options = { ...pack.diagnoses, unknown: words.not_known_yet };
  return [backTo("referral", person.id, screening.id), heading(person, words.diagnosis), taps(options, record)];
}
