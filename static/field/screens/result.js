// A result: first what to say and do, then the figures.
import { contributionsChart, probabilityChart } from "../charts.js";
import { sayDay } from "../dates.js";
import { backTo, button, download, h, href, redraw, table, warn } from "../dom.js";
import { draftToMend } from "../drafts.js";
import { fill, pack, rules, words } from "../pack.js";
import { verdictOf } from "../scoring/assess.js";
import { readAloudSwitch } from "../speech.js";
import { callServer } from "../sync.js";
import { mustRetell, needsDoctor, repeatDay } from "../tasks.js";
import { mend } from "./check.js";
import { heading, startButton } from "./person.js";

const telephone = (tag, number, label = number) => h(tag, { href: `tel:${number.replace(/[^\d+]/g, "")}` }, label);

function beforeNumber({ answers, result }) {
  const say = pack.memory.words;
  if (answers.age < rules.YOUNGEST) return say.too_young;
  if (answers.education_years == null) return say.no_schooling;
  const isLow = result.advice === "see_doctor" && result.probability < rules.HIGH_PROBABILITY;
  return isLow && (answers.age < rules.UNUSUAL_BEFORE_AGE ? say.unusual_at_this_age : say.low_number);
}

function findings(screening, verdict) {
  const { form, answers, result } = screening;
  if (verdict === "urgent") return [h("p", pack.urgent.stay), h("p.hint", pack.urgent.why)];
  const top = [h("h2", words.result), h("p", h("strong", pack[form].verdicts[verdict][0]))];
  if (form === "risk") {
    const { associations, no_range } = pack.risk.words;
    const notes = result.probability != null && h("p.hint", `${associations} ${no_range}`);
    return [top, probabilityChart(screening), contributionsChart(screening), notes];
  }
  const steps = [
    ...(answers.warning_signs ?? []).map((sign) => pack.memory.warnings[sign]),
    ...result.detail.doubts.map((doubt) => pack.memory.doubts[doubt].join(" ")),
  ];
  const caution = beforeNumber(screening);
  return [
    top,
    steps.length > 0 && h("ul", steps.map((step) => h("li", step))),
    caution && h("p", caution),
    probabilityChart(screening),
    h("p.hint", pack.memory.words.not_a_diagnosis),
  ];
}

function actions(book, person, screening, verdict) {
  const { id, form, answers, referral } = screening;
  const number = pack.emergency[answers.country];
  const call = number ? telephone("a.button.danger", number, fill(pack.urgent.call, number)) : h("p", pack.urgent.call_anywhere);
  const toReferral = (referral || needsDoctor(screening)) &&
    h("a.button", { href: href("referral", person.id, id) }, referral ? words.slip : words.refer);
  const toMemoryCheck = form === "risk" && verdict !== "urgent" && startButton(book, person, "memory");
  const done = h(toReferral || toMemoryCheck ? "a.button.quiet" : "a.button", { href: href("today") }, words.done);
  return [verdict === "urgent" && call, toReferral, toMemoryCheck, done];
}

function retelling(book, { id, told_advice, result }) {
  async function told() {
    await book.save([["notes", "retold", { ...book.note("retold"), [id]: result.advice }]]);
    redraw();
  }
  const advice = { told: pack.advice[book.note("retold")[id] ?? told_advice], now: pack.advice[result.advice] };
  return h("div.card.alert", h("p", fill(words.advice_changed, advice)), button("button.button.quiet", words.told_them, told));
}

async function downloadReport(book, { id, taken_on }) {
  const file = await callServer(book, `report/${id}?language=${pack.language}`).then((reply) => reply.blob(), () => null);
  file?.type === "application/pdf" ? download(file, `memorycheck-${taken_on}.pdf`) : warn(words.needs_network);
}

export function result({ book, person, screening }) {
  const verdict = verdictOf(screening);
  const riskScript = screening.form === "risk" && verdict !== "urgent" && (verdict === "follow_up" ? "raised" : "not_raised");
  const [script, nextStep] = pack.scripts[riskScript || verdict];
  const repeat = repeatDay(screening);
  const note = screening.review_state === "needs_fix" && `${words.supervisor_note} ${screening.review_note}`;
  const change = () => mend(book, { ...draftToMend(book, person, screening), note });
  const lines = pack.help_lines[screening.answers.country] ?? pack.help_lines[""];
  return [
    h("div.where", backTo("person", person.id), h("span", sayDay(screening.taken_on)), readAloudSwitch()),
    note && h("div.card.alert", h("p", note), button("button.button", words.mend, change)),
    mustRetell(book, screening) && retelling(book, screening),
    h(`div.card.script.${screening.result.advice ?? "plain"}`, heading(person, words.say), h("p", { "data-spoken": "offline" }, script)),
    h("h2", words.next_step),
    h("p", { "data-spoken": "offline" }, fill(nextStep, { day: repeat && sayDay(repeat) })),
    actions(book, person, screening, verdict),
    findings(screening, verdict),
    h("div.links",
      button("button.link", words.change_answers, change),
      screening.isUnsent ? h("p.hint", words.pdf_later) : button("button.link", words.pdf, () => downloadReport(book, screening))),
    h("details", h("summary", words.help_lines), table(lines.map(([label, number]) => [label, telephone("a.link", number)]))),
  ];
}
