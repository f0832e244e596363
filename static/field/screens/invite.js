// Inviting someone who was drawn for the accuracy sample. Nothing is wrong, and they may say no.
import { backTo, button, h, href } from "../dom.js";
import { pack, words } from "../pack.js";
import { historyFor } from "../people.js";
import { heading, record } from "./person.js";

/** @import { Step } from "../pathway/types.js" */

/** @param {{ book: object, person: { id: string } }} context */
export function invite({ book, person }) {
  /** @type {Step[]} */
  const steps = historyFor(person).steps;
  const step = steps.find((each) => each.step === "invite");
  if (!step) return null;
  const decline = () => record(book, person, { kind: "invitation_declined" });
  return [
    backTo("person", person.id),
    heading(person, pack.tasks.invite),
    h("div.card", h("p.hint", words.say), h("p", { "data-spoken": "offline" }, words.invitation)),
    h("p.hint", words.invitation_hint),
    h("a.button", { href: href("refer", person.id, step.screening, "invited") }, words.will_come),
    button("button.button.quiet", words.will_not_come, decline),
  ];
}
