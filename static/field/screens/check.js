// Asks a form's questions, one a screen, in the markup that the site's own forms render.
import { NONE, UNKNOWN, inWords } from "../../forms/answers.js";
import { isTooLate, wasAsked } from "../../forms/branching.js";
import { drawQuestion, listenTo, typedIn } from "../../forms/question.js";
import { sayDay } from "../dates.js";
import { backTo, button, go, goOn, h, href, oneAtATime, redraw } from "../dom.js";
import { changed, draftAt, finish, isChanged, isTooOld, keyOf, newDraft, saveDraft, stepsOf, whichOf } from "../drafts.js";
import { questionnaire, readerOf, scriptOf } from "../forms.js";
import { fill, pack, words } from "../pack.js";
import { reviewState } from "../pathway/standing.js";
import { historyFor, personOf } from "../people.js";
import { illustrate } from "../pictures.js";
import { readAloudSwitch } from "../speech.js";
import { heading, reviewInWords } from "./person.js";

export const REVIEW = "answers";

const secondLook = ({ form, answers }) => scriptOf(form).askAgain?.(answers);

const address = (draft, slug) => ["check", draft.person.id, whichOf(draft), slug];

const within = (label, parts, tag = "a.link") => h(tag, { href: href(...parts), onclick: oneAtATime(() => goOn(...parts)) }, label);

// The person's details, or the stored answers, may have changed since this screen was drawn.
const latest = (book, draft) => draftAt(book, draft.person.id, whichOf(draft)) ?? draft;

async function showResult(book, draft) {
  await (isChanged(draft) ? finish(book, draft) : book.save([["drafts", keyOf(draft)]]));
  go("result", draft.person.id, draft.screening_id);
}

async function answer(book, drawn, step, given) {
  const earlier = latest(book, drawn);
  const answers = { ...earlier.answers, ...given };
  // Tapping the same answer again does not restart a time limit.
  const isNew = !earlier.isMending && Object.keys(changed(earlier.answers, given)).length > 0;
  const answered_at = { ...earlier.answered_at, ...(isNew && { [step.slug]: Date.now() }) };
  const draft = { ...earlier, answers, answered_at, typing: null };
  const next = stepsOf(draft).find((each) => !wasAsked(each, draft.answers));
  const mustReview = draft.isMending || secondLook(draft);
  if (draft.answers.urgent_signs?.length || !(next || mustReview)) return showResult(book, draft);
  await saveDraft(book, draft);
  goOn(...address(draft, next?.slug ?? REVIEW));
}

const unknown = (step) => Object.fromEntries(step.fields.map((name) => [name, null]));

const tooLate = (book, draft, step) => [
  h("h1", words.left_out),
  h("p", fill(words.too_late, step.deadline.minutes)),
  button("button.button", words.continue, () => answer(book, draft, step, unknown(step))),
];

const isLate = (draft, step) => isTooLate(step, draft.answers, draft.answered_at);

function questionForm(book, draft, step) {
  const [form, reader] = [h("form", { novalidate: true, autocomplete: "off", "data-confidential": step.is_confidential }), readerOf(draft)];
  drawQuestion(form, reader, step, draft.answers, draft.typing?.slug === step.slug ? draft.typing.typed : undefined);
  illustrate(form);
  // Under a question that tests them, the hint and the words to recall give the answer away.
  if (!step.is_confidential && !form.querySelector(".lead")) for (const part of form.querySelectorAll(".hint, [data-shown]")) part.dataset.spoken = "always";
  if (step.opt_out) form.append(h("button.button.quiet", { name: UNKNOWN }, step.opt_out));
  listenTo(form, reader, step, { onAnswer: (given) => (isLate(draft, step) ? redraw() : answer(book, draft, step, given)) });
  form.addEventListener("input", ({ target }) => {
    if (target.checked && target.value === NONE) return form.requestSubmit();
    return saveDraft(book, { ...draft, typing: { slug: step.slug, typed: typedIn(form, step) } });
  });
  return form;
}

function question(book, draft, steps, step) {
  const place = steps.indexOf(step);
  const back = draft.isMending ? address(draft, REVIEW) : place ? address(draft, steps[place - 1].slug) : ["person", draft.person.id];
  return [
    h("div.where", within(words.back, back), h("span", draft.person.name), readAloudSwitch()),
    h("progress", { value: place, max: steps.length, "aria-label": step.title }),
    (isLate(draft, step) ? tooLate : questionForm)(book, draft, step),
    h("div.where",
      h("a.link", { href: href("today") }, words.stop_for_now),
      within(words.check_answers, address(draft, REVIEW))),
  ];
}

function discardButton(book, draft) {
  async function discard() {
    if (!draft.isMending && !confirm(words.confirm_discard)) return;
    await book.save([["drafts", keyOf(draft)]]);
    go("person", draft.person.id);
  }
  return button("button.link", draft.isMending ? words.leave_unchanged : words.discard_draft, discard);
}

function answersList(book, draft, steps) {
  const { fields } = questionnaire(draft.form, draft.version);
  const next = steps.find((step) => !wasAsked(step, draft.answers));
  const changes = draft.isMending ? changed(draft.stored, draft.answers) : {};
  const checked = draft.isMending && historyFor(personOf(book, draft.person.id)).checks.get(draft.screening_id);
  const review = checked?.review;
  const line = (name) => [
    h("small", fields[name].short),
    h("b", inWords(fields[name], draft.answers[name])),
    name in changes && h("small", fill(words.was, inWords(fields[name], draft.stored[name]))),
  ];
  function row(step) {
    const given = step.fields.filter((name) => draft.answers[name] != null);
    return h("li", within((given.length ? given : step.fields.slice(-1)).map(line), address(draft, step.slug), "a"));
  }
  return [
    heading(draft.person, words.check_answers),
    review && reviewState(checked) === "needs_fix" && h("div.card.notice", reviewInWords(review)),
    secondLook(draft) && h("p.card.notice", secondLook(draft)),
    next && isChanged(draft)
      ? within(pack.tasks.draft, address(draft, next.slug), "a.button")
      : button("button.button", words.see_result, () => showResult(book, latest(book, draft))),
    h("ul.rows", steps.filter((step) => wasAsked(step, draft.answers)).map(row)),
    discardButton(book, draft),
  ];
}

function tooOld(book, draft) {
  async function startAgain() {
    const person = personOf(book, draft.person.id);
    // Of someone who has left her list, the draft holds all that the phone still knows.
    const fresh = newDraft(book, { screenings: [], ...draft.person, ...person }, draft.form);
    await saveDraft(book, { ...fresh, known: { ...draft.known, ...fresh.known } });
    go("check", draft.person.id, draft.form);
  }
  return [
    backTo("today"),
    heading(draft.person, pack.forms[draft.form].title),
    h("p.card.notice", fill(words.too_old, sayDay(draft.begun_on))),
    button("button.button", words.start_again, startAgain),
    discardButton(book, draft),
  ];
}

// `which` is a form, for a new check, or the id of a screening.
export function check({ book }, personId, which, slug) {
  const draft = draftAt(book, personId, which);
  if (!draft) return null;
  if (isTooOld(book, draft)) return tooOld(book, draft);
  const steps = stepsOf(draft);
  const step = slug !== REVIEW && (steps.find((each) => each.slug === slug) ?? steps.find((each) => !wasAsked(each, draft.answers)));
  return step ? question(book, draft, steps, step) : answersList(book, draft, steps);
}
