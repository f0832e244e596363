// Fills the markup that the server gave for each kind of screen.
/** @import { Step } from "../forms/types" */
/** @import { Progress } from "./progress.js" */
import { inWords } from "../forms/answers.js";
import { element } from "../forms/question.js";
import { fill, words } from "../forms/words.js";

/** @type {(within: ParentNode, selector: string) => any} */
export const find = (within, selector) => within.querySelector(selector);

/** @param {string} markup */
export const parse = (markup) => new DOMParser().parseFromString(markup, "text/html");

/** @type {(page: ParentNode, cases: Record<string, unknown>) => void} */
function keepOnly(page, cases) {
  for (const part of page.querySelectorAll("[data-when]")) {
    if (!cases[part.getAttribute("data-when") ?? ""]) part.remove();
  }
}

/** @type {(progress: Progress, step: Step) => Document} Without the question itself. */
export function stepScreen(progress, step) {
  const { markup, root, steps, halves, half } = progress.form;
  const [page, back, number] = [
    parse(markup.page),
    progress.previousScreen(step),
    progress.numberOf(step),
  ];
  const ownSteps = steps.filter(({ part }) => part === step.part);
  const can_stop = !half && step.part === halves[0] && ownSteps.indexOf(step) > 1;
  keepOnly(page, { back, can_stop, is_first: step === steps.find(({ part }) => part !== "start") });
  if (back) find(page, "[data-when=back]").href = `${root}${back}/`;
  page.title = fill(words.where, { part: step.title, number, total: steps.length });
  find(page, "#progress").textContent = page.title;
  find(page, "progress").value = number;
  return page;
}

/** @param {Progress} progress */
export function halvesScreen(progress) {
  const { markup, halves, root } = progress.form;
  const page = parse(markup.halves[halves.map((half) => progress.stateOf(half)).join(" ")]);
  for (const link of page.querySelectorAll("a[data-part]")) {
    const part = link.getAttribute("data-part") ?? "";
    const first = halves.includes(part) && progress.steps.find((step) => step.part === part);
    link.setAttribute("href", `${root}${(progress.unanswered(part)[0] ?? first).slug ?? "check"}/`);
  }
  return page;
}

/** @param {Progress} progress The rows of questionnaires/answer_groups.py. */
function answerTables({ form: { fields }, steps, answers }) {
  /** @type {Map<string, HTMLTableElement>} */
  const tables = new Map();
  for (const step of steps.filter(({ part }) =>
    steps.some((each) => each.part === part && each.fields[0] in answers),
  )) {
    const table =
      tables.get(step.part) ?? /** @type {HTMLTableElement} */ (element("table", "answers", ""));
    table.createCaption().textContent = step.title;
    tables.set(step.part, table);
    for (const name of step.fields) {
      const [field, answer] = [fields[name], answers[name] ?? null];
      if (answer === null && !field.needs_column && !(name === step.slug && name in answers))
        continue;
      const [row, change] = [table.insertRow(), element("button", "link", inWords(field, answer))];
      change.prepend(element("span", "unseen", `${words.change} ${field.short}: `));
      change.setAttribute("form", "finish");
      row.append(Object.assign(element("th", "", field.short), { scope: "row" }));
      row.insertCell().append(Object.assign(change, { name: "change", value: step.slug }));
    }
  }
  return tables.values();
}

/** @param {Progress} progress */
export function checkScreen(progress) {
  const { form, answers } = progress;
  const [page, doubted] = [parse(form.markup.check), form.second_look];
  const last = progress.steps.filter(({ fields }) => fields[0] in answers).pop();
  keepOnly(page, {
    refused: form.half && progress.stateOf(form.half) === "refused",
    read_backwards:
      doubted &&
      doubted.fields.filter((name) => doubted.values.includes(answers[name])).length >=
        doubted.at_least,
    too_late: progress.late.length,
    half_missing: !form.half && progress.finishedHalves.length === 1,
  });
  find(page, "#back").href = `${form.root}${last?.slug}/`;
  find(page, "#answers").replaceChildren(...answerTables(progress));
  return page;
}
