// Today's list, and her people.
import { button, h, href, input, table } from "../dom.js";
import { fill, pack, words } from "../pack.js";
import { describe, searchIn, villageName } from "../people.js";
import { picture } from "../pictures.js";
import { monthsTally, todaysTasks } from "../tasks.js";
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

export const personRow = (book, person) =>
  h("li", h("a", { href: href("person", person.id) }, h("b", person.name), h("small", describe(book, person))));

function taskRow({ person, kind, address }) {
  const tried = person.attempt && ["first", "repeat"].includes(kind) && pack.attempts[person.attempt.outcome];
  const notes = [pack.tasks[kind], tried, person.household].filter(Boolean).join(" · ");
  return h("li", { "data-task": kind },
    h("a", { href: href(...address) }, picture(kind), h("span", h("b", person.name), h("small", notes))),
    kind !== "rejected" && h("a.aside", { href: href("missed", person.id) }, words.no_visit, h("span.unseen", `: ${person.name}`)));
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
  show(Math.max(shownIn.get(id) ?? TASKS_A_VILLAGE, tasks.filter(({ kind }) => kind === "urgent").length));
  return [name && h("h2", name), list, more];
}

export function today({ book }) {
  const byVillage = new Map();
  for (const task of todaysTasks(book)) {
    if (!byVillage.has(task.person.village)) byVillage.set(task.person.village, []);
    byVillage.get(task.person.village).push(task);
  }
  const counts = monthsTally(book);
  const labels = { screening: words.checks, referred: words.referrals, ...pack.attempts };
  return [
    tabs("today"),
    warnings(book),
    registerButton(),
    byVillage.size ? [...byVillage].map((group) => village(book, ...group)) : h("p", words.nothing_today),
    h("h2", words.this_month),
    table(Object.entries(labels).map(([name, label]) => [label, counts[name] ?? 0])),
  ];
}

export function people({ book }) {
  const search = searchIn(book);
  const [count, list] = [h("p.hint", { role: "status" }), h("ul.rows")];
  const more = button("button.link", "", showMore);
  let found;
  function showMore() {
    list.append(...found.splice(0, MOST_FOUND).map((person) => personRow(book, person)));
    Object.assign(more, { hidden: !found.length, textContent: fill(words.show_more, found.length) });
  }
  function show(query) {
    found = search(query);
    count.textContent = fill(words.found, found.length);
    list.replaceChildren();
    showMore();
  }
  show("");
  const box = input("search", words.search, { type: "search", oninput: ({ target }) => show(target.value) });
  return [tabs("people"), box, count, list, more, registerButton()];
}
