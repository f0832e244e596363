// What is waiting, what was not accepted, and what she can do about either.
import { sayDay, sayTime } from "../dates.js";
import { backTo, button, h, href, redraw } from "../dom.js";
import { device } from "../device.js";
import { fill, words } from "../pack.js";
import { removeVault } from "../storage/database.js";
import { inOrder, rowId } from "../storage/notebook.js";
import { saveRescueFile } from "../storage/vaults.js";
import { REVIEW } from "./check.js";
import { signIn } from "./lock.js";

export function warnings(book) {
  const notice = (...content) => h("p.card.notice", content);
  return [
    book.clock.isWrong && notice(words.wrong_clock),
    device.isInstalled === false && notice(words.not_installed),
    device.isPersistent === false && book.outbox.size > 0 &&
      notice(words.not_persistent, " ", button("button.link", words.rescue, () => saveRescueFile(book.vault))),
  ];
}

function mendButton(book, { record, rejected }) {
  const { kind, id, person_id, screening, referral = id } = record;
  const to = {
    registered: ["details", person_id],
    details_changed: ["details", person_id],
    screened: ["check", person_id, screening, rejected.fields[0] ?? REVIEW],
    referred: ["change", person_id, referral],
    referral_changed: ["change", person_id, referral],
  }[kind];
  return to && !book.note("sync").is_off && h("a.button", { href: href(...to) }, words.mend);
}

function rejectedCard(book, syncer, entry) {
  async function sendAgain() {
    await book.save([["outbox", rowId(entry), { ...entry, rejected: null }]]);
    syncer.run();
  }
  async function leave() {
    if (confirm(words.confirm_leave)) await book.save([["outbox", rowId(entry)]]);
    redraw();
  }
  return h("div.card.alert",
    h("h3", `${entry.name} · ${sayDay(entry.day)}`),
    h("p", entry.rejected.reason),
    mendButton(book, entry),
    h("div.links", button("button.link", words.send_again, sendAgain), button("button.link", words.leave_to_staff, leave)));
}

export function phone({ book, syncer, lock }) {
  const { synced_at, is_off } = book.note("sync");
  const rejected = inOrder(book.outbox.values()).filter((entry) => entry.rejected);
  async function remove() {
    if (!confirm(words.confirm_remove)) return;
    await lock();
    await removeVault(book.vault);
    redraw();
  }
  return [
    !is_off && backTo("today"),
    h("h1", h("span.lead", book.vault.name), " ", words.this_phone),
    is_off && [h("p.card.alert", words.switched_off), signIn("button.button.quiet", words.sign_in)],
    warnings(book),
    syncer.trouble && h("p.card.notice", words[syncer.trouble]),
    synced_at && h("p", fill(words.last_sync, sayTime(synced_at, book.siteOf().time_zone))),
    button("button.button", syncer.isRunning ? words.sending : words.send_now, () => syncer.run()),
    rejected.length > 0 && [h("h2", words.rejected), rejected.map((entry) => rejectedCard(book, syncer, entry))],
    book.outbox.size
      ? [h("p.hint", words.rescue_hint), button("button.button.quiet", words.rescue, () => saveRescueFile(book.vault))]
      : button("button.link", words.remove, remove),
  ];
}
