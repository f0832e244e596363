// Asks a form's questions, one a screen, in the markup that the site's own forms render.
import { NONE, UNKNOWN, asTyped, inWords, readStep } from "../answers.js";
import { button, go, goOn, h, href, oneAtATime, showErrors } from "../dom.js";
import { draftId, finish, isAnswered, saveDraft, stepsOf } from "../drafts.js";
import { pack, words } from "../pack.js";
import { illustrate } from "../pictures.js";
import { scoreInformant } from "../scoring/memory.js";
import { readAloudSwitch } from "../speech.js";
import { heading } from "./person.js";

const REVIEW = "answers";

const isReadBackwards = ({ answers }) => scoreInformant(answers).doubts.includes("read_backwards");

const address = ({ person, form }, slug) => ["check", person.id, form, slug];

const within = (label, parts, tag = "a.link") => h(tag, { href: href(...parts), onclick: oneAtATime(() => goOn(...parts)) }, label);

async function showResult(book, draft) {
  await finish(book, draft);
  go("result", draft.person.id, draft.screening_id);
}

async function answer(book, earlier, answers) {
  const draft = { ...earlier, answers: { ...earlier.answers, ...answers }, typing: null };
  const next = stepsOf(draft).find((step) => !isAnswered(draft, step));
  const mustReview = draft.isMending || isReadBackwards(draft);
  if (draft.answers.urgent_signs?.length || !(next || mustReview)) return showResult(book, draft);
  await saveDraft(book, draft);
  goOn(...address(draft, next?.slug ?? REVIEW));
}

function refill(form, typed) {
  for (const control of form.elements) {
    const values = typed[control.name];
    if (!values) continue;
    const isChosen = values.includes(control.value);
    if (control.type === "checkbox") control.checked = isChosen;
    else if (!control.matches("button")) control.value = values[0] ?? "";
    else if (isChosen) {
      control.classList.add("chosen");
      control.append(" ", h("small", `✓ ${words.your_answer}`));
    }
  }
}

function questionForm(book, draft, step) {
  const { fields } = pack.forms[draft.form];
  const form = h("form", { novalidate: true, autocomplete: "off", "data-step": step.slug });
  form.innerHTML = step.html;
  illustrate(form);
  const saved = Object.fromEntries(step.fields.map((name) => [name, asTyped(fields[name], draft.answers[name])]));
  refill(form, draft.typing?.slug === step.slug ? draft.typing.typed : saved);

  const typedNow = () => Object.fromEntries(step.fields.map((name) => [name, new FormData(form).getAll(name)]));
  const unknown = Object.fromEntries(step.fields.map((name) => [name, null]));
  let confirmed = "{}";

  function submit({ submitter }) {
    if (submitter?.name === UNKNOWN) return answer(book, draft, unknown);
    const typed = submitter?.name ? { [submitter.name]: [submitter.value] } : typedNow();
    const { answers, errors, queries } = readStep(draft.form, step, typed);
    if (showErrors(form, errors)) return;
    const [before, now] = [confirmed, JSON.stringify(queries)];
    confirmed = now;
    if (now === before || now === "{}") return answer(book, draft, answers);
    showErrors(form, Object.fromEntries(Object.entries(queries).map(([name, query]) => [name, `${query} ${words.press_again}`])));
  }

  function keepTyped({ target }) {
    if (target.type === "checkbox" && target.checked) {
      const isNone = (box) => box.value === NONE;
      for (const box of form.querySelectorAll(":checked")) box.checked = isNone(box) === isNone(target);
      if (isNone(target)) return form.requestSubmit();
    }
    return saveDraft(book, { ...draft, typing: { slug: step.slug, typed: typedNow() } });
  }

  form.addEventListener("submit", oneAtATime(submit));
  form.addEventListener("input", keepTyped);
  if (step.slug === "informant") form.append(h("button.button.quiet", { name: UNKNOWN }, words.no_informant));
  return form;
}

function question(book, draft, steps, step) {
  const place = steps.indexOf(step);
  const back = draft.isMending ? address(draft, REVIEW) : place ? address(draft, steps[place - 1].slug) : ["person", draft.person.id];
  return [
    h("div.where", within(words.back, back), h("span", draft.person.name), readAloudSwitch()),
    h("progress", { value: place, max: steps.length, "aria-label": step.title }),
    questionForm(book, draft, step),
    h("div.where",
      h("a.link", { href: href("today") }, words.stop_for_now),
      within(words.check_answers, address(draft, REVIEW))),
  ];
}

function review(book, draft, steps) {
  const { fields } = pack.forms[draft.form];
  const next = steps.find((step) => !isAnswered(draft, step));
  function row(step) {
    const given = step.fields.filter((name) => draft.answers[name] != null);
    const line = (name) => [h("small", fields[name].short), h("b", inWords(fields[name], draft.answers[name]))];
    return h("li", within((given.length ? given : step.fields.slice(-1)).map(line), address(draft, step.slug), "a"));
  }
  async function discard() {
    if (!draft.isMending && !confirm(words.confirm_discard)) return;
    await book.save([["drafts", draftId(draft.person.id, draft.form)]]);
    go("person", draft.person.id);
  }
  return [
    heading(draft.person, words.check_answers),
    draft.note && h("p.card.notice", draft.note),
    isReadBackwards(draft) && h("p.card.notice", pack.memory.doubts.read_backwards.join(" ")),
    h("ul.rows", steps.filter((step) => isAnswered(draft, step)).map(row)),
    h("div.docked", next
      ? within(pack.tasks.draft, address(draft, next.slug), "a.button")
      : button("button.button", words.see_result, () => showResult(book, draft))),
    button("button.link", draft.isMending ? words.leave_unchanged : words.discard_draft, discard),
  ];
}

export function check({ book }, personId, form, slug) {
  const draft = book.drafts.get(draftId(personId, form));
  if (!draft) return null;
  const steps = stepsOf(draft);
  const step = slug !== REVIEW && (steps.find((each) => each.slug === slug) ?? steps.find((each) => !isAnswered(draft, each)));
  return step ? question(book, draft, steps, step) : review(book, draft, steps);
}

// Opens a finished check's answers, with the note that says what to mend.
export async function mend(book, draft, slug = REVIEW) {
  const begun = book.drafts.get(draftId(draft.person.id, draft.form));
  if (begun && begun.screening_id !== draft.screening_id) {
    alert(words.finish_first);
    return goOn(...address(begun, REVIEW));
  }
  if (!begun) await saveDraft(book, draft);
  goOn(...address(draft, slug));
}
