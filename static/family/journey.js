// Steps through a form on the phone. Each screen has the address that it has without scripts.
/** @import { Answers, Step } from "../forms/types" */
/** @import { Reply, Screens } from "./types" */
import { isAnswered } from "../forms/branching.js";
import { drawQuestion, listenTo, refill, typedIn } from "../forms/question.js";
import { fill, useWords, words } from "../forms/words.js";
import { askServer, untilItWorks } from "./outbox.js";
import { CHECK, CHOOSE_HALF, Progress, START } from "./progress.js";
import { checkScreen, find, halvesScreen, parse, stepScreen } from "./screens.js";

const TYPING = "typing";

/** Otherwise they asked for this very screen, and so expect to stay. */
function isServersChoice() {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  return !visit || visit.redirectCount > 0;
}

export class Journey {
  /** @type {Step | undefined} */
  step;
  /** @type {Answers} */
  answers = {};
  /** @type {Record<string, number>} By step. */
  answeredAt = {};
  slug = "";
  isOver = false;
  isTyping = false;

  /**
   * @param {Screens} form
   * @param {import("./outbox.js").Outbox} outbox
   * @param {typeof import("./page.js")} page
   */
  constructor(form, outbox, page) {
    this.form = form;
    this.outbox = outbox;
    this.page = page;
    this.name = form.name;
    this.takeIn(form);
    outbox.onChange = (reply) => this.hear(reply);
    addEventListener(
      "popstate",
      () => this.isOver || this.open(this.slugOf(location.pathname), "replace"),
    );
    addEventListener("pagehide", () => this.keepTyping());
    document.addEventListener("input", () => Object.assign(this, { isTyping: true }));
    document.addEventListener("click", (event) => this.follow(event));
    document.addEventListener("submit", (event) => this.submit(event));
  }

  /** @param {Screens} form The server's answers, with those that it lacks laid over them. */
  takeIn(form) {
    useWords(form.words);
    [this.form, this.answers, this.outbox.version] = [form, { ...form.answers }, form.version];
    for (const [slug, ago] of Object.entries(form.answered_ago))
      this.answeredAt[slug] = Date.now() - ago;
    for (const { step, answers, at, round } of this.outbox.unsent) {
      if (step && round === form.round) this.note(step, answers, at);
    }
  }

  /** @type {(slug: string, answers: Answers, at: number) => void} */
  note(slug, answers, at) {
    if (Object.entries(answers).some(([name, value]) => this.answers[name] !== value))
      this.answeredAt[slug] = at;
    Object.assign(this.answers, answers);
  }

  get progress() {
    return new Progress(this.form, this.answers, this.answeredAt);
  }

  get isUrgent() {
    return Boolean(this.answers.urgent_signs?.length);
  }

  /** @param {string} path */
  slugOf(path) {
    const slug = path.startsWith(this.form.root) ? path.slice(this.form.root.length, -1) : "";
    const isKnown =
      slug === CHECK || (slug === CHOOSE_HALF && Object.keys(this.form.markup.halves).length);
    return isKnown || this.form.steps.some((step) => step.slug === slug) ? slug : "";
  }

  /** @type {(slug: string, isTouched: boolean) => void} Takes over the screen that is already drawn, with whatever is typed in it. */
  adopt(slug, isTouched) {
    const [last] = this.outbox.unsent.filter(({ step }) => step).slice(-1);
    this.outbox.send();
    const drawnAt = find(document, "[data-version]")?.dataset.version ?? this.form.version;
    // The server's own remarks on a screen are the server's to clear.
    const hasRemarks = find(document, "#answer .error");
    // The server may have chosen or drawn it before it had their last answers.
    const isRedrawn = !(isTouched || hasRemarks) && (last || drawnAt !== this.form.version);
    if (isRedrawn && last && isServersChoice())
      return this.goOn(this.form.steps.find((step) => step.slug === last.step)?.part, "replace");
    if (isRedrawn) this.open(slug, "replace");
    else [this.slug, this.step] = [slug, this.form.steps.find((step) => step.slug === slug)];
    const form = find(document, "#answer, #finish");
    if (!form) return;
    const { path, typed } = JSON.parse(sessionStorage.getItem(TYPING) ?? "{}");
    sessionStorage.removeItem(TYPING);
    this.isTyping = path === location.pathname;
    if (this.isTyping) refill(form, typed);
    if (this.step && !isRedrawn && !hasRemarks) this.listen(form, this.step);
  }

  /** What is typed outlasts a change of language, or a look at another page. */
  keepTyping() {
    const form = find(document, "#answer, #finish");
    if (
      !form ||
      !(this.isTyping || this.slug === CHECK) ||
      this.isOver ||
      this.page.isSubmitting(form)
    )
      return;
    const typed = this.step
      ? typedIn(form, this.step)
      : { name: [find(form, "[name=name]")?.value ?? ""] };
    sessionStorage.setItem(TYPING, JSON.stringify({ path: location.pathname, typed }));
  }

  /** @type {(part?: string, how?: "push" | "replace") => void} */
  goOn(part, how = "push") {
    const [progress, { markup, onward, may_change_form }] = [this.progress, this.form];
    if (this.isUrgent) this.page.show(parse(markup.urgent));
    else if (!(may_change_form && part === START && !progress.unanswered(START).length)) {
      return this.open(progress.nextScreen(part), how);
    }
    this.page.leave(this.outbox, () => location.assign(onward));
  }

  /** @type {(slug: string, how?: "push" | "replace") => void} */
  open(slug, how = "push") {
    if (!slug) return location.reload();
    const progress = this.progress;
    const step = progress.steps.find((each) => each.slug === slug);
    const isOpen =
      step ||
      (slug === CHECK
        ? progress.nextScreen() === CHECK
        : slug === CHOOSE_HALF && !progress.unanswered(START).length);
    if (!isOpen) return this.goOn(this.form.steps.find((each) => each.slug === slug)?.part, how);
    // The result was asked for with no signal, and now the answers are to change.
    if (slug !== CHECK)
      this.outbox.update(
        [],
        this.outbox.unsent.filter((tap) => !tap.step),
      );
    this.name = find(document, "#finish [name=name]")?.value ?? this.name;
    [this.slug, this.step, this.isTyping] = [slug, step, false];
    const screen = step
      ? stepScreen(progress, step)
      : (slug === CHECK ? checkScreen : halvesScreen)(progress);
    screen.title = `${screen.title || words[slug]} – MemoryCheck`;
    this.page.show(screen, `${this.form.root}${slug}/`, how, () => {
      const form = find(document, "#answer, #finish");
      if (step) {
        drawQuestion(form, this.form, step, this.answers);
        this.listen(form, step);
      } else if (form) refill(form, { name: [this.name] });
    });
  }

  /** @type {(form: HTMLFormElement, step: Step) => void} */
  listen(form, step) {
    const { fields, round } = this.form;
    listenTo(form, { fields, age: this.answers.age }, step, {
      onAnswer: (answers) => {
        if (this.progress.steps.some(({ slug }) => slug === step.slug)) {
          this.note(step.slug, answers, Date.now());
          this.outbox.add({ step: step.slug, answers, round });
        }
        this.goOn(step.part);
      },
      // The server reads more ways of writing a number, and works out one measure from others.
      takesOver: (remarks) => {
        const isDoubted = Object.keys(remarks).some(
          (name) => fields[name].kind === "number" && find(form, `[name=${name}]`).value,
        );
        const isTheServers =
          step.has_units || (isDoubted && navigator.onLine && !this.outbox.isFailing);
        if (isTheServers) this.page.submit(this.outbox, form);
        return isTheServers;
      },
    });
  }

  /** @param {MouseEvent} event */
  follow(event) {
    const link = event.target instanceof Element && event.target.closest("a");
    if (
      this.isOver ||
      !link ||
      link.origin !== location.origin ||
      link.hash ||
      event.ctrlKey ||
      event.metaKey
    )
      return;
    event.preventDefault();
    const slug = this.slugOf(link.pathname);
    if (slug) this.open(slug);
    else this.page.leave(this.outbox, () => location.assign(link.href));
  }

  /** @param {SubmitEvent} event */
  submit(event) {
    if (this.isOver || event.defaultPrevented) return;
    event.preventDefault();
    const [form, button] = /** @type {[HTMLFormElement, HTMLButtonElement]} */ ([
      event.target,
      event.submitter,
    ]);
    if (form.id !== "finish") return this.page.submit(this.outbox, form, button);
    if (button?.name === "change") return this.open(button.value);
    if (this.outbox.unsent.some((tap) => !tap.step)) return;
    const shown = this.progress.steps
      .filter((step) => isAnswered(step, this.answers))
      .flatMap((step) => step.fields);
    const answers = Object.fromEntries(shown.map((name) => [name, this.answers[name]]));
    this.outbox.add({
      name: find(form, "[name=name]")?.value ?? "",
      answers,
      round: this.form.round,
    });
    this.hear();
  }

  /** @param {Reply} [reply] */
  async hear(reply = {}) {
    const { unsent, isFailing } = this.outbox;
    const isWaited = unsent.some((tap) => !tap.step);
    this.page.say(
      isFailing
        ? fill(isWaited ? words.no_result_yet : words.unsaved, unsent.length)
        : isWaited
          ? words.one_moment
          : "",
    );
    // The next page would not say that an answer was lost.
    if (reply.is_gone || reply.refused) this.page.stay();
    if (reply.is_gone) {
      this.isOver = true;
      (this.isUrgent ? this.page.warn : this.page.stop)(words.gone);
    } else if (reply.address && !unsent.length && this.slug === CHECK) {
      this.isOver = true;
      if (!reply.page) return location.assign(reply.address);
      this.page.show(parse(reply.page), reply.address, "push");
      addEventListener("popstate", () => location.reload());
    } else if (reply.is_stale || reply.refused) await this.catchUp(reply.refused);
  }

  /** @param {string} [refusal] */
  async catchUp(refusal) {
    const form = await untilItWorks(async () => {
      await this.outbox.send();
      const { version } = this.outbox;
      const fresh = await askServer(`${this.form.root}screens/`);
      // A tap that was sent meanwhile may be missing from it.
      if (version !== this.outbox.version) throw new Error();
      return fresh;
    });
    if (!form) return this.hear({ is_gone: true });
    if (this.isOver) return;
    const [before, wasUrgent] = [this.answers, this.isUrgent];
    this.takeIn(form);
    if (this.isUrgent && (refusal || !wasUrgent)) return this.goOn();
    const changed = Object.keys(before).filter(
      (name) => JSON.stringify(before[name]) !== JSON.stringify(this.answers[name]),
    );
    const names = changed
      .filter((name) => name in form.fields)
      .slice(0, 5)
      .map((name) => form.fields[name].short);
    if (refusal || !this.step) this.open(this.slug, "replace");
    if (refusal || names.length)
      this.page.warn(refusal || fill(words.changed_elsewhere, names.join("; ")));
  }
}
