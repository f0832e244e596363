// The few lines of screening/family/progress.py. A test holds the two equal.
/** @import { Answers, Step } from "../forms/types" */
/** @import { Screens } from "./types" */
import { isAnswered, isSkipped, isTooLate } from "../forms/branching.js";

export const [CHOOSE_HALF, CHECK, START] = ["halves", "check", "start"];

export class Progress {
  /**
   * @param {Screens} form
   * @param {Answers} answers
   * @param {Record<string, number>} answeredAt
   */
  constructor(form, answers, answeredAt) {
    this.form = form;
    this.answers = answers;
    this.late = form.steps.filter((step) => isTooLate(step, answers, answeredAt));
    this.steps = form.steps.filter(
      (step) => !(isSkipped(step, answers) || this.late.includes(step)),
    );
  }

  /** @param {string} part */
  unanswered(part) {
    return this.steps.filter((step) => step.part === part && !isAnswered(step, this.answers));
  }

  /** @param {string} half */
  stateOf(half) {
    const [steps, left] = [this.steps.filter(({ part }) => part === half), this.unanswered(half)];
    if (steps.length === 1) return this.answers[steps[0].fields[0]] === null ? "away" : "refused";
    if (!left.length) return "done";
    return steps.length - left.length > 1 ? "begun" : "fresh";
  }

  get finishedHalves() {
    return this.form.halves.filter((half) => this.stateOf(half) === "done");
  }

  /** @param {string} part Where to go, having last answered something in it. */
  nextScreen(part = "") {
    const { half, halves } = this.form;
    const inTurn = half
      ? [half]
      : halves.length
        ? [START, part]
        : this.steps.map((step) => step.part);
    const [step] = inTurn.flatMap((each) => this.unanswered(each));
    if (step || half || !halves.length) return step?.slug ?? CHECK;
    const [done, [closing]] = [this.finishedHalves.length, this.unanswered("closing")];
    if (done === halves.length) return closing?.slug ?? CHECK;
    const wasJustClosed = halves.includes(part) && ["away", "refused"].includes(this.stateOf(part));
    return done && !closing && !wasJustClosed ? CHECK : CHOOSE_HALF;
  }

  /** @param {Step} step */
  previousScreen(step) {
    const before = this.steps[this.steps.indexOf(step) - 1];
    if (!before || before.part === step.part || !this.form.halves.length) return before?.slug;
    return this.form.half ? undefined : CHOOSE_HALF;
  }

  /** @param {Step} step Its number in the whole form, whichever half came first. */
  numberOf(step) {
    const { steps, halves } = this.form;
    /** @type {(other: Step, place: number) => boolean} */
    const isBefore = (other, place) =>
      other.part !== step.part && halves.includes(other.part) && halves.includes(step.part)
        ? this.finishedHalves.includes(other.part)
        : place < steps.indexOf(step);
    return steps.filter(isBefore).length + 1;
  }
}
