// Registers a person, or corrects their details. What is typed is saved as it is typed.
import { plainDigits, plainLine, readNumber, tooManyYears } from "../../forms/answers.js";
import { showErrors } from "../../forms/question.js";
import { yearsBetween } from "../dates.js";
import { backTo, button, go, h, href, input, oneAtATime, radios } from "../dom.js";
import { draftId } from "../drafts.js";
import { fill, pack, rules, words } from "../pack.js";
import { ageOn, historyFor, likelyDuplicates, mismatches, peopleOf, personOf, villageName } from "../people.js";
import { newId } from "../storage/sealing.js";
import { readAloudSwitch } from "../speech.js";
import { personRow } from "./lists.js";

const SENT_WITH = { age: ["birth_date"], birth_date: ["age"], village: ["village_name"], consent: ["consent_version"] };

function readAge(typed, today) {
  const field = pack.about.age;
  const stated = readNumber(field, typed.age);
  if (stated.error || !typed.birth_date) {
    return { age: Math.floor(stated.value), errors: { age: stated.error ?? (stated.value === null && words.required) } };
  }
  const age = yearsBetween(typed.birth_date, today);
  const [low, high] = field.possible;
  if (!(age >= low && age <= high)) return { errors: { birth_date: `${field.short}: ${fill(words.out_of_range, { low, high })}` } };
  return { age: null, errors: { age: Math.abs((stated.value ?? age) - age) > 1 && words.age_or_birth } };
}

function readDetails(typed, today) {
  const { age, errors } = readAge(typed, today);
  const schooling = readNumber(pack.about.education_years, typed.education_years);
  const details = {
    name: plainLine(typed.name),
    household: plainLine(typed.household),
    village: Number(typed.village),
    phone: plainLine(plainDigits(typed.phone)),
    outside_id: plainLine(typed.outside_id),
    sex: typed.sex,
    education_years: schooling.value,
    birth_date: typed.birth_date || null,
    age,
    consent: typed.consent,
    consent_version: rules.CONSENT_VERSION,
  };
  return [details, {
    ...errors,
    name: !details.name && words.enter_name,
    village: !details.village && words.choose,
    phone: !/^[\d\s()+-]*$/.test(details.phone) && words.bad_phone,
    sex: !details.sex && words.choose,
    education_years: schooling.error ?? (schooling.value === null && words.required),
    consent: !details.consent && words.choose,
  }];
}

function inputs(villages, typed) {
  const fields = pack.about;
  const text = (name, more) => input(name, words[name], { value: typed[name], maxlength: 100, ...more });
  const number = (name) =>
    input(name, fields[name].label, { tag: "input.number", inputmode: "decimal", value: typed[name], hint: fields[name].hint });
  const option = ({ id, name }) => h("option", { value: id, selected: id === Number(typed.village) }, name);
  return [
    text("name", { autocapitalize: "words" }),
    input("village", words.village, { tag: "select" }, villages.length > 1 && h("option"), villages.map(option)),
    text("household"),
    text("phone", { type: "tel", maxlength: 30 }),
    text("outside_id", { maxlength: 40 }),
    radios("sex", fields.sex.label, fields.sex.options, typed.sex),
    number("age"),
    text("birth_date", { type: "date", tag: "input", maxlength: null }),
    number("education_years"),
    h("div.card", h("div.where", words.read_out, readAloudSwitch()), h("p", { "data-spoken": "always" }, words.consent_words)),
    radios("consent", words.consent, Object.entries(pack.consents), typed.consent),
  ];
}

// Each is offered by name, and never fills the form of whoever comes next.
function unfinished(book) {
  const people = peopleOf(book);
  const begun = [...book.drafts.values()].filter(({ form, person }) => form === "details" && !people.has(person.id));
  const row = ({ person, typed }) =>
    h("li", h("a", { href: href("register", person.id) }, h("b", typed.name || words.not_given), h("small", words.finish_registering)));
  return begun.length > 0 && h("ul.rows", begun.map(row));
}

const asTyped = (book, person) => ({ ...person, age: person.birth_date ? "" : ageOn(book.today(person), person) });

// Their last check was scored on the old details. Its page offers to score it on the new.
function offerToLatestCheck(book, person, names) {
  const latest = person.screenings.filter(({ id, form }) => form in pack.forms && !historyFor(person).checks.get(id)?.isWithdrawn).pop();
  const isAffected = latest && names.some((name) => name in mismatches(book, person, latest));
  isAffected ? go("result", person.id, latest.id) : go("person", person.id);
}

// A check's own age, sex and schooling, where their details say otherwise.
function fromCheck(book, person, screening) {
  const years = Math.max(yearsBetween(screening.taken_on, book.today(person)), 0);
  const given = { ...screening.answers, age: Math.floor(screening.answers.age) + years };
  const names = Object.keys(mismatches(book, person, screening));
  return { ...Object.fromEntries(names.map((name) => [name, given[name]])), ...(names.includes("age") && { birth_date: "" }) };
}

// `addressed` is the id of a registration that was begun, or of a check whose details are to be copied.
export function register({ book, person }, addressed) {
  const { villages } = book.setup;
  const top = [person ? backTo("person", person.id) : backTo("today"), h("h1", person ? words.change_details : words.register)];
  if (!villages.length) return [top, h("p.card.notice", words.no_villages)];

  const [begunKey, begun] = [...book.drafts].find(([, each]) => each.form === "details" && each.person.id === (person?.id ?? addressed)) ?? [];
  const draft = begun ?? { person: { id: person?.id ?? newId() }, form: "details", typed: person ? {} : book.note("last") };
  const id = begunKey ?? draftId(draft.person.id, "details");
  const copied = person?.screenings.find((screening) => screening.id === addressed);
  const before = person ? asTyped(book, person) : {};
  const typedNow = () => Object.fromEntries(new FormData(form));
  // Only what she changed is kept and sent, so that it undoes no one else's change.
  const edits = () => Object.fromEntries(Object.entries(typedNow()).filter(([name, text]) => text !== String(before[name] ?? "")));
  const alike = h("div");
  let confirmed;

  async function save(details) {
    const all = { ...details, village_name: villageName(book, details.village) };
    if (!person) {
      const alongWith = [["drafts", id], ["notes", "last", { village: details.village }]];
      await book.queue({ ...details, id: draft.person.id }, { kind: "registered", ...all }, { alongWith });
      return go("person", draft.person.id);
    }
    const names = Object.keys(edits()).flatMap((name) => [name, ...(SENT_WITH[name] ?? [])]);
    const changes = Object.fromEntries(names.map((name) => [name, all[name]]));
    const records = names.length ? [[{ ...person, name: details.name }, { kind: "details_changed", ...changes }]] : [];
    await book.queueAll(records, [["drafts", id]]);
    offerToLatestCheck(book, personOf(book, person.id), names);
  }

  async function submit() {
    const today = book.today(person);
    const [details, errors] = readDetails(typedNow(), today);
    if (showErrors(form, errors)) return;
    const query = tooManyYears(pack.about.education_years, details.education_years, details.age ?? yearsBetween(details.birth_date, today));
    if (query && query !== confirmed) return showErrors(form, { education_years: `${(confirmed = query)} ${words.save_again}` });
    const known = person ? [] : likelyDuplicates(book, { ...details, stated_age: details.age, stated_age_on: today });
    if (!known.length) return save(details);
    alike.replaceChildren(h("div.card.notice", { role: "alert" },
      h("h2", words.maybe_known),
      h("ul.rows", { onclick: () => book.save([["drafts", id]]) }, known.map((each) => personRow(book, each))),
      button("button.button.quiet", words.someone_new, () => save(details))));
    alike.scrollIntoView();
  }

  function keepTyped() {
    alike.replaceChildren();
    if (!person) history.replaceState(null, "", href("register", draft.person.id));
    return book.save([["drafts", id, { ...draft, typed: edits() }]]);
  }

  async function discard() {
    await book.save([["drafts", id]]);
    go("today");
  }

  const form = h("form", { novalidate: true, onsubmit: oneAtATime(submit), oninput: keepTyped },
    inputs(villages, { ...before, ...(copied && fromCheck(book, person, copied)), ...draft.typed }), alike, h("button.button", words.save));
  return [top, !person && !begun && unfinished(book), form, book.drafts.has(id) && button("button.link", words.discard_draft, discard)];
}
