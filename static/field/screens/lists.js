// Today's list, and her people.
import { button, h, href, input, table } from "../dom.js";
import { fill, pack, words } from "../pack.js";
import { rowOf } from "../pathway/steps.js";
import { describe, historyFor, personOf, searchIn, villageName } from "../people.js";
import { picture } from "../pictures.js";
import { addressOf, monthsTally, todaysTasks } from "../tasks.js";
import { isMoveWaiting, stepPicture, whyOf } from "./person.js";
import { warnings } from "./phone.js";

const TASKS_A_VILLAGE = 15;
const MOST_FOUND = 30;
// How far she has opened each village's list, so that a sync does not close it again.
const shownIn = new Map();

function tabs(current) {
  const tab = (name) => h("a", { href: href(name), "aria-current": name === current && "page" }, words[name]);
  return [h("h1.unseen", words[current]), h("nav.tabs", tab("today"), tab("people"))];
}

const registerButton = () => h("a.button", { href: href("register") }, words.register);

export const personRow = (book, person, screen = ["person"]) =>
  h("li", h("a", { href: href(...screen, person.id) }, h("b", person.name), h("small", describe(book, person))));

export function factInWords(person, fact) {
  const isCorrection = fact.kind === "screened" && historyFor(person).checks.get(fact.screening).first !== fact;
  return isCorrection ? words.answers_corrected : (pack.facts[rowOf(fact)] ?? pack.facts[fact.kind]);
}

function taskRow({ person, kind, step, others = [], address = addressOf(person, step) }) {
  const { live = [] } = step ? historyFor(person) : {};
  const last = live[live.length - 1];
  const notes = [step && whyOf(person, step), last?.kind === "not_seen" && factInWords(person, last), step?.urgent && isMoveWaiting(person) && words.move_waits, person.household];
  const labels = new Set([kind, ...others.map((other) => other.step)].map((each) => pack.tasks[each]));
  return h("li", { "data-task": kind, "data-urgent": step?.urgent },
    h("a", { href: href(...address) }, step ? stepPicture(step) : picture(kind),
      h("span", h("b", person.name), h("span.step", [...labels].join(" · ")), h("small", notes.filter(Boolean).join(" · ")))),
    step && h("a.aside", { href: href("missed", person.id) }, words.no_visit, h("span.unseen", `: ${person.name}`)));
}

// What she has just recorded, in case it was a slip of the thumb.
function justSaved(book, personId, factId) {
  const person = personOf(book, personId);
  const fact = person && historyFor(person).live.find(({ id }) => id === factId);
  return fact && h("div.card.saved",
    h("p", { role: "status" }, fill(words.saved, `${person.name}: ${factInWords(person, fact)}`)),
    h("a.link", { href: href("undo", personId, factId) }, words.undo));
}

// Laying out a long list takes a cheap phone seconds. No urgent line is ever held back.
function village(book, id, tasks) {
  const [name, list] = [villageName(book, id), h("ul.rows")];
  const more = button("button.link", "", () => show(list.children.length + MOST_FOUND));
  function show(count) {
    list.append(...tasks.slice(list.children.length, count).map(taskRow));
    const left = tasks.length - list.children.length;
    Object.assign(more, { hidden: !left, textContent: fill(words.show_more, left) });
    shownIn.set(id, count);
  }
  show(Math.max(shownIn.get(id) ?? TASKS_A_VILLAGE, tasks.filter(({ step }) => step?.urgent).length));
  return [name && h("h2", name), list, more];
}

export function today({ book }, personId, factId) {
  const byVillage = new Map();
  for (const task of todaysTasks(book)) {
    if (!byVillage.has(task.person.village)) byVillage.set(task.person.village, []);
    byVillage.get(task.person.village).push(task);
  }
  const counts = monthsTally(book);
  const labels = { screening: words.checks, referred: words.referrals, ...pack.choices.not_seen };
  return [
    tabs("today"),
    warnings(book),
    justSaved(book, personId, factId),
    registerButton(),
    byVillage.size ? [...byVillage].map((group) => village(book, ...group)) : h("p", words.nothing_today),
    h("h2", words.this_month),
    table(Object.entries(labels).map(([name, label]) => [label, counts[name] ?? 0])),
  ];
}

// Each that is found leads to `screen`, with their id.
export function peopleSearch(book, screen, isWanted = (_person) => true) {
  const search = searchIn(book);
  const [count, list] = [h("p.hint", { role: "status" }), h("ul.rows")];
  const more = button("button.link", "", showMore);
  let found;
  function showMore() {
    list.append(...found.splice(0, MOST_FOUND).map((person) => personRow(book, person, screen)));
    Object.assign(more, { hidden: !found.length, textContent: fill(words.show_more, found.length) });
  }
  function show(query) {
    found = search(query).filter(isWanted);
    count.textContent = fill(words.found, found.length);
    list.replaceChildren();
    showMore();
  }
  show("");
  return [input("search", words.search, { type: "search", oninput: ({ target }) => show(target.value) }), count, list, more];
}

export const people = ({ book }) => [tabs("people"), peopleSearch(book, ["person"]), registerButton()];
