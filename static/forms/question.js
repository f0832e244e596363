// Asks one step of a form, in the markup of templates/questions/. For families and workers alike.
/** @import { Answers, Reader, Remarks, Step, Typed } from "./types" */
import { asTyped, inWords, NONE, readStep, UNKNOWN } from "./answers.js";
import { words } from "./words.js";

/** @type {(tag: string, className: string, text: string) => HTMLElement} */
export const element = (tag, className, text) =>
  Object.assign(document.createElement(tag), { className, textContent: text });

/** @type {(form: HTMLFormElement, errors: Remarks) => boolean} Puts each beside its field. */
export function showErrors(form, errors) {
  for (const old of form.querySelectorAll(".error")) old.remove();
  for (const old of form.querySelectorAll(".wrong")) old.classList.remove("wrong");
  for (const old of form.querySelectorAll("[aria-invalid]")) old.removeAttribute("aria-invalid");
  const faults = Object.entries(errors).filter(([, error]) => error);
  for (const [name, error] of faults) {
    const [control, note] = [form.querySelector(`#id_${name}`), element("p", "error", error ?? "")];
    control?.closest(".field")?.classList.add("wrong");
    if (!control?.matches("fieldset")) control?.setAttribute("aria-invalid", "true");
    note.setAttribute("role", "alert");
    form.querySelector(`#id_${name}-notes`)?.append(note);
  }
  const first = form.querySelector(".wrong");
  /** @type {HTMLElement} */ (first?.querySelector("input, select, textarea, button"))?.focus();
  first?.scrollIntoView({ block: "center" });
  return faults.length > 0;
}

/** @type {(form: HTMLFormElement, typed: Typed) => void} */
export function refill(form, typed) {
  for (const control of /** @type {Iterable<HTMLInputElement>} */ (form.elements)) {
    const values = typed[control.name];
    if (!values || control.type === "hidden") continue;
    const isChosen = values.includes(control.value);
    if (["checkbox", "radio"].includes(control.type)) control.checked = isChosen;
    else if (!control.matches("button")) control.value = values[0] ?? "";
    else if (isChosen) {
      control.classList.add("chosen");
      control.append(" ", element("small", "", `✓ ${words.your_answer}`));
    }
  }
}

/** @type {(form: HTMLFormElement, step: Step) => Typed} */
export function typedIn(form, step) {
  const data = new FormData(form);
  return Object.fromEntries(step.fields.map((name) => [name, data.getAll(name).map(String)]));
}

/** @type {(form: HTMLFormElement, reader: Reader, step: Step, answers: Answers, typed?: Typed) => void} */
export function drawQuestion(form, { fields }, step, answers, typed) {
  form.insertAdjacentHTML("beforeend", step.html);
  form.dataset.step = step.slug;
  const shown = form.querySelector("[data-shown]");
  if (shown && step.shows) shown.textContent = step.shows.texts[answers[step.shows.field] - 1];
  const saved = step.fields.map((name) => [name, asTyped(fields[name], answers[name])]);
  refill(form, typed ?? Object.fromEntries(saved));
}

/** @param {string} text The next question comes at once, so the answer is seen above it. */
function acknowledge(text) {
  document.querySelector(".answered")?.remove();
  const note = element("p", "answered", `✓ ${text}`);
  note.setAttribute("aria-hidden", "true");
  note.addEventListener("animationend", () => note.remove());
  document.body.append(note);
}

/**
 * Reads the form whenever it is sent. An unusual number is accepted the second time.
 * @param {HTMLFormElement} form
 * @param {Reader} reader
 * @param {Step} step
 * @param {object} door
 * @param {(answers: Answers) => unknown} door.onAnswer
 * @param {(remarks: Remarks) => boolean} [door.takesOver] Before any remark is shown.
 */
export function listenTo(form, reader, step, { onAnswer, takesOver }) {
  let [confirmed, isBusy] = ["{}", false];

  /** @param {HTMLButtonElement | null} tapped */
  function submit(tapped) {
    if (tapped?.name === UNKNOWN)
      return onAnswer(Object.fromEntries(step.fields.map((name) => [name, null])));
    const typed = tapped?.name ? { [tapped.name]: [tapped.value] } : typedIn(form, step);
    const { answers, errors, queries } = readStep(reader, step, typed);
    if (takesOver?.({ ...queries, ...errors }) || showErrors(form, errors)) return;
    const [before, now] = [confirmed, JSON.stringify(queries)];
    confirmed = now;
    if (now !== before && now !== "{}") {
      const asked = Object.entries(queries).map(([name, query]) => [
        name,
        `${query} ${words.press_again}`,
      ]);
      return showErrors(form, Object.fromEntries(asked));
    }
    const field = tapped?.name && reader.fields[tapped.name];
    if (field && !step.is_confidential)
      acknowledge(`${field.short}: ${inWords(field, answers[tapped.name])}`);
    return onAnswer(answers);
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    try {
      await submit(/** @type {HTMLButtonElement | null} */ (event.submitter));
    } finally {
      isBusy = false;
    }
  });
  form.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLInputElement && target.type === "checkbox" && target.checked))
      return;
    for (const box of /** @type {Iterable<HTMLInputElement>} */ (
      form.querySelectorAll(`[name=${target.name}]`)
    )) {
      box.checked &&= (box.value === NONE) === (target.value === NONE);
    }
  });
}
