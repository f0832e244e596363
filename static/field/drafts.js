// A check in progress: which screens it has, and how it starts and ends.
// A new check is kept under its form's name. A correction is kept under its screening's id, and
// holds only what she changed, so that looking changes nothing and no one else's change is undone.
import { isSkipped } from "../forms/branching.js";
import { addDays } from "./dates.js";
import { questionnaire } from "./forms.js";
import { pack, rules } from "./pack.js";
import { ageOn, isInNeed, isStruckOff, personOf, villageName } from "./people.js";
import { assess } from "./scoring/assess.js";
import { newId } from "./storage/sealing.js";

export const draftId = (personId, which) => `${personId} ${which}`;

export const whichOf = (draft) => (draft.isMending ? draft.screening_id : draft.form);

export const keyOf = (draft) => draftId(draft.person.id, whichOf(draft));

const withoutNulls = (values) => Object.fromEntries(Object.entries(values).filter(([, value]) => value != null));

export const changed = (before, after) =>
  Object.fromEntries(Object.entries(after).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name])));

export function saveDraft(book, { stored, ...draft }) {
  if (!draft.isMending) return book.save([["drafts", keyOf(draft), draft]]);
  const answers = changed(stored, draft.answers);
  const isChanged = Object.keys(answers).length > 0 || draft.typing;
  return book.save([["drafts", keyOf(draft), isChanged && { ...draft, answers }]]);
}

export function stepsOf({ form, version, answers, known }) {
  const steps = questionnaire(form, version).steps.filter((step) => !(step.slug in known));
  return answers.urgent_signs?.length ? steps.slice(0, 1) : steps.filter((step) => !isSkipped(step, answers));
}

// What her list already says is not asked again.
export function knownOf(book, person) {
  return withoutNulls({
    age: ageOn(book.today(person), person),
    sex: person.sex || null,
    country: book.siteOf(person).country,
    education_years: person.education_years ?? person.screenings.map(({ answers }) => answers.education_years).pop(),
  });
}

// Texts that take turns go on from the last that this person was given.
function turnsFor(person, form) {
  const turns = questionnaire(form).steps.filter(({ shows }) => shows).map(({ shows: { field, texts } }) => {
    const last = person.screenings.map(({ answers }) => answers[field]).filter(Boolean).pop() ?? 0;
    return [field, (last % texts.length) + 1];
  });
  return Object.fromEntries(turns);
}

export const newDraft = (book, person, form) => ({
  person: { id: person.id, name: person.name, village: person.village, wasInNeed: isInNeed(person) },
  form,
  version: pack.forms[form].version,
  screening_id: newId(),
  started_at: new Date().toISOString(),
  begun_on: book.today(person),
  known: knownOf(book, person),
  answers: turnsFor(person, form),
});

// One of the first release has no day to judge by: its time is the phone's own, which may be years out.
export const isTooOld = (book, { isMending, begun_on, person }) =>
  !isMending && Boolean(begun_on) && addDays(begun_on, rules.FINISH_WITHIN_DAYS) < book.today(person);

// A stored screening has no unknown answers, so they are put back for the screens that were asked.
export function asAnswered({ form, form_version, answers: given }) {
  const steps = given.urgent_signs?.length ? [] : questionnaire(form, form_version).steps;
  const wasAnswered = steps.filter(({ fields }) => fields.some((name) => name in given));
  let answers = given;
  for (const step of steps) {
    if (isSkipped(step, answers)) continue;
    const filled = { ...Object.fromEntries(step.fields.map((name) => [name, null])), ...answers };
    // A file may hold a half without the question that opens it. That one is then asked.
    if (!wasAnswered.some((other) => isSkipped(other, filled) && !isSkipped(other, answers))) answers = filled;
  }
  return answers;
}

// The draft as it stands now: with the person's latest details, or over the latest stored answers.
export function draftAt(book, personId, which) {
  const [begun, person] = [book.drafts.get(draftId(personId, which)), personOf(book, personId)];
  if (!person) return begun?.isMending ? null : begun;
  const screening = person.screenings.find(({ id, form }) => id === which && form in pack.forms);
  if (screening) {
    const fresh = newDraft(book, person, screening.form);
    const stored = { ...fresh.answers, ...asAnswered(screening) };
    const mending = { version: screening.form_version, screening_id: which, known: {}, isMending: true, stored };
    return { ...fresh, ...begun, ...mending, answers: { ...stored, ...begun?.answers } };
  }
  if (!begun || begun.isMending) return null;
  return { ...begun, person: { ...begun.person, name: person.name }, known: { ...begun.known, ...knownOf(book, person) } };
}

// What was answered on a screen that is now skipped is left out. An urgent sign keeps all.
function answersOf(draft) {
  const { steps } = questionnaire(draft.form, draft.version);
  const namesIn = (some) => some.flatMap(({ fields, shows }) => (shows ? [...fields, shows.field] : fields));
  const asked = namesIn(steps.filter((step) => !isSkipped(step, draft.answers)));
  const skipped = namesIn(steps).filter((name) => !asked.includes(name));
  const given = Object.entries(draft.answers).filter(([name]) => !skipped.includes(name));
  return withoutNulls({ ...Object.fromEntries(given), ...draft.known });
}

export const isChanged = (draft) => !draft.isMending || Object.keys(changed(draft.stored, draft.answers)).length > 0;

// A check, as `queueAll` takes it. A correction has not been told to the family until she says so.
export function checkRecord(book, person, { id, form, form_version, answers, started_at = new Date().toISOString() }, isRevision) {
  const result = assess(form, answers, book.modelFor(person, form));
  // By these a reviewer can place someone whom the server has lost.
  const about = { name: person.name, household: person.household ?? "", village: person.village, village_name: villageName(book, person.village) };
  const record = { kind: "screened", screening: id, form, form_version, answers, started_at, told: isRevision ? null : result.advice, language: pack.language, about };
  return [person, record, { result, isRevision, wasInNeed: isInNeed(person, id) }];
}

// The visit joins the outbox in the same write that ends its draft.
export function finish(book, draft) {
  const screening = { id: draft.screening_id, form: draft.form, form_version: draft.version, answers: answersOf(draft), started_at: draft.started_at };
  const person = { ...draft.person, ...personOf(book, draft.person.id) };
  // She began it before she heard that, so it must bring them back like any unsent visit.
  if (!draft.isMending && isStruckOff(person)) person.seen = null;
  return book.queueAll([checkRecord(book, person, screening, draft.isMending)], [["drafts", keyOf(draft)]]);
}
