// What is said after a care visit, as in instruments/care/wording.py.
/** @import { Answers } from "../../forms/types" */
import { inWords } from "../../forms/answers.js";
import { questionnaire } from "../forms.js";
import { fill, pack } from "../pack.js";

const own = () => pack.forms.care.data;

/** @type {(answers: Answers, result: { advice: string }) => string} */
export const verdict = (_answers, { advice }) => own().VERDICT_OF[advice] ?? own().AT_HOME;

/** @type {(answers: Answers) => Map<string, string>} The label of each, and what to try. */
function problems(answers) {
  const found = new Map();
  for (const [name, lines] of Object.entries(own().TO_TRY)) {
    for (const [code, line] of Object.entries(lines)) {
      if (answers[name]?.includes(code))
        found.set(inWords(questionnaire("care").fields[name], [code]), line);
    }
  }
  return found;
}

/** @type {(now: Map<string, string>, before: Map<string, string>) => string[]} */
function changes(now, before) {
  const differences = {
    new: [...now.keys()].filter((label) => !before.has(label)),
    gone: [...before.keys()].filter((label) => !now.has(label)),
  };
  const said = Object.entries(differences)
    .filter(([, labels]) => labels.length)
    .map(([kind, labels]) => fill(own().WORDS[kind], labels.join("; ")));
  return said.length ? said : [own().WORDS.same];
}

/** @param {{ answers: Answers, before?: { answers: Answers } }} screening */
export function explain({ answers, before }) {
  const now = problems(answers);
  const toTry = [...now.values()].slice(0, own().MOST_TO_TRY);
  return {
    steps: toTry.length ? toTry : [own().WORDS.nothing_to_try],
    changes: before ? changes(now, problems(before.answers)) : [],
  };
}
