// One person's page, and the short screens that lead from it.
import { in100 } from "../charts.js";
import { sayDay } from "../dates.js";
import { backTo, button, go, goOn, h, href, taps } from "../dom.js";
import { draftId, newDraft, saveDraft } from "../drafts.js";
import { pack, words } from "../pack.js";
import { LEFT, describe } from "../people.js";

export const heading = (person, title) => h("h1", h("span.lead", person.name), " ", title);

export function startButton(book, person, form, tag = "button.button") {
  const isBegun = book.drafts.has(draftId(person.id, form));
  return button(tag, [pack.forms[form].title, isBegun && h("small", pack.tasks.draft)], async () => {
    if (!isBegun) await saveDraft(book, newDraft(book, person, form));
    goOn("check", person.id, form);
  });
}

function screeningRow(person, { id, form, taken_on, result, referral }) {
  const findings = [
    pack.advice[result.advice],
    result.probability != null && in100(result.probability),
    referral && `${words.slip} ${referral.code}: ${pack.diagnoses[referral.diagnosis] ?? pack.outcomes[referral.state]}`,
  ];
  return h("li", h("a", { href: href("result", person.id, id) },
    h("b", `${sayDay(taken_on)}: ${pack.forms[form].title}`), h("small", findings.filter(Boolean).join(" · "))));
}

export function personPage({ book, person }) {
  const rows = person.screenings.map((screening) => screeningRow(person, screening)).reverse();
  return [
    backTo("today"),
    h("h1", person.name),
    h("p", describe(book, person)),
    person.phone && h("a.link", { href: `tel:${person.phone}` }, person.phone),
    startButton(book, person, "memory"),
    startButton(book, person, "risk", "button.button.quiet"),
    h("a.button.quiet", { href: href("missed", person.id) }, words.no_visit),
    h("h2", words.history),
    rows.length ? h("ul.rows", rows) : h("p", words.no_history),
    h("div.links",
      h("a.link", { href: href("details", person.id) }, words.change_details),
      h("a.link", { href: href("left", person.id) }, words.left)),
  ];
}

export function missed({ book, person }) {
  async function record(outcome) {
    await book.queue(person, { kind: "attempt", outcome });
    go("today");
  }
  return [backTo("today"), heading(person, words.why_no_visit), taps(pack.attempts, record)];
}

// Their unfinished checks go with them.
export async function recordLeaving(book, person, fields) {
  if (!confirm(words.confirm_left)) return;
  const alongWith = [...book.drafts].filter(([, draft]) => draft.person.id === person.id).map(([id]) => ["drafts", id]);
  await book.queue(person, fields, { alongWith });
  go("today");
}

export function left({ book, person }) {
  const labels = Object.fromEntries(LEFT.map((status) => [status, pack.outcomes[status]]));
  const record = (status) => recordLeaving(book, person, { kind: "leaving", status });
  return [backTo("person", person.id), heading(person, words.what_happened), taps(labels, record)];
}
