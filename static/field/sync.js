// Sends the outbox and fetches her people. A record leaves the outbox only with its receipt.
import { DAY } from "./dates.js";
import { followEditions, pack, rules } from "./pack.js";
import { packed } from "./people.js";
import { countVisits, inOrder, rowId } from "./storage/notebook.js";

const FORMAT = 2;
const PATIENCE = 60_000;
const [FIRST_RETRY, LAST_RETRY, WHEN_ALL_IS_SENT] = [3_000, 60_000, 300_000];

class UnknownPhone extends Error {}

export async function callServer(book, path, options = {}) {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), PATIENCE);
  const headers = { Authorization: `Bearer ${book.token}`, "Content-Type": "application/json" };
  const usual = { headers, redirect: "error", credentials: "omit", signal: timeout.signal };
  const reply = await fetch(`/field/api/${path}`, { ...usual, ...options });
  if (!reply.ok) throw reply.status === 401 ? new UnknownPhone() : new Error(reply.status);
  return reply;
}

const stamps = (book) =>
  Object.fromEntries([...book.people.values()].flatMap(Object.values).map(({ id, stamp }) => [id, stamp]));

const isListed = (book, id) => Boolean(book.people.get(id[0])?.[id]);

const unsent = (book) => inOrder(book.outbox.values()).filter((entry) => !entry.rejected);

// People who are off her list, but of whom the phone still keeps something.
function others(book) {
  const queued = [...book.outbox.values(), ...book.accepted.values()].map(({ record }) => record.person_id);
  const drafted = [...book.drafts.values()].map(({ person }) => person.id);
  return [...new Set([...queued, ...drafted, ...Object.keys(book.note("sent"))])].filter((id) => !isListed(book, id)).slice(0, rules.MOST_PEOPLE);
}

// What to compare when the checksums differ. A list too long for one request goes a group at a time.
function comparison(book, round) {
  const all = Object.entries(stamps(book));
  const group = all.length > rules.MOST_PEOPLE ? (round % 16).toString(16) : "";
  return { group, holding: Object.fromEntries(all.filter(([id]) => id.startsWith(group))) };
}

async function exchange(book, batch, isLast, compared) {
  const { synced_at, cursor } = book.note("sync");
  const sending = new Set(batch.map(rowId));
  const body = JSON.stringify({
    format: FORMAT,
    sent_at: new Date().toISOString(),
    synced_at: book.note("sync").is_resending ? null : synced_at,
    language: pack.language,
    records: batch.map((entry) => entry.record),
    unsent: countVisits([...book.outbox.keys()].filter((id) => !sending.has(id))),
    fetch: isLast ? { cursor, setup: book.setup.version, ...compared, others: others(book) } : null,
  });
  const response = await callServer(book, "sync", { method: "POST", body });
  const reply = await response.json();
  // A Wi-Fi portal also answers 200.
  const isComplete = reply.restored || batch.every(({ record }, at) => reply.receipts[at].id === record.id);
  if (reply.format !== FORMAT || !isComplete) throw new Error();
  return { ...reply, editions: response.headers.get("Wording-Editions") };
}

function receiptChanges(book, batch, { receipts, synced_at, active }) {
  const moves = batch.flatMap((entry, at) => {
    const { rejected_because: reason, fields } = receipts[at];
    if (reason) return [["outbox", rowId(entry), { ...entry, rejected: { reason, fields } }]];
    return [["outbox", rowId(entry)], ["accepted", rowId(entry), entry]];
  });
  const clock_error = Date.now() - Date.parse(synced_at);
  const cursor = active ? book.note("sync").cursor : "";
  const dropped = active ? [] : [...book.people.keys()].map((group) => ["people", group]);
  return [...moves, ...dropped, ["notes", "sync", { cursor, synced_at, clock_error, is_off: !active }]];
}

function peopleChanges(book, { people, gone, cursor, tally, setup }) {
  const groups = {};
  const groupOf = (id) => (groups[id[0]] ??= { ...book.people.get(id[0]) });
  for (const person of people) groupOf(person.id)[person.id] = packed(person);
  // A check that was begun can still be finished, unless they had died or moved.
  const hadLeft = new Set(gone.filter((id) => (groupOf(id)[id]?.status ?? "active") !== "active"));
  for (const id of gone) delete groupOf(id)[id];
  return [
    ...[...book.drafts].filter(([, { person }]) => hadLeft.has(person.id)).map(([id]) => ["drafts", id]),
    ...Object.entries(groups).map(([group, members]) => ["people", group, members]),
    ["notes", "sync", { ...book.note("sync"), cursor }],
    ["notes", "tally", tally],
    ...(setup ? [["notes", "setup", setup]] : []),
  ];
}

async function forget(book, personIds) {
  const isTheirs = (value) => personIds.includes(value.record?.person_id ?? value.person.id);
  const shelves = { outbox: book.outbox, accepted: book.accepted, drafts: book.drafts, sent: await book.readShelf("sent") };
  const rows = Object.entries(shelves).flatMap(([shelf, values]) =>
    [...values].filter(([, value]) => isTheirs(value)).map(([id]) => [shelf, id]));
  const remembered = Object.entries(book.note("sent")).filter(([id]) => !personIds.includes(id));
  return [...rows, ["notes", "sent", Object.fromEntries(remembered)]];
}

// The note "sent" says when each person's last record was sent.
function settle(book) {
  const { synced_at, is_off } = book.note("sync");
  const lastSent = { ...book.note("sent") };
  // Someone may leave her list during a visit. Their result stays for the day, for her to tell them.
  const isStillShown = ({ record: { person_id: id }, day }) => !is_off && !isListed(book, id) && day >= book.today();
  const settled = [...book.accepted].filter(([, entry]) => !isStillShown(entry));
  for (const [, { record }] of settled) lastSent[record.person_id] = Date.parse(synced_at);
  const moves = settled.flatMap(([id, entry]) => [["accepted", id], ["sent", id, entry]]);
  const marks = [...book.accepted].filter(([, entry]) => isStillShown(entry) && !entry.isOffList).map(([id, entry]) => ["accepted", id, { ...entry, isOffList: true }]);
  return [...marks, ...(moves.length ? [...moves, ["notes", "sent", lastSent]] : [])];
}

async function prune(book) {
  const oldest = Date.parse(book.note("sync").synced_at) - rules.KEEP_SENT_DAYS * DAY;
  const lastSent = Object.entries(book.note("sent"));
  const expired = new Set(lastSent.filter(([, at]) => at < oldest).map(([id]) => id));
  if (!expired.size) return [];
  const rows = [...(await book.readShelf("sent"))].filter(([, { record }]) => expired.has(record.person_id));
  const kept = Object.fromEntries(lastSent.filter(([id]) => !expired.has(id)));
  return [...rows.map(([id]) => ["sent", id]), ["notes", "sent", kept]];
}

async function sendAllAgain(book) {
  const moves = (shelf, entries) => [...entries].flatMap(([id, entry]) => [[shelf, id], ["outbox", id, entry]]);
  return [
    ...moves("accepted", book.accepted),
    ...moves("sent", await book.readShelf("sent")),
    ["notes", "sync", { ...book.note("sync"), cursor: "", is_resending: true }],
  ];
}

async function syncFully(book) {
  let [mustCompare, round] = [false, 0];
  for (;;) {
    const waiting = unsent(book);
    const batch = waiting.slice(0, rules.MOST_RECORDS);
    const reply = await exchange(book, batch, batch.length === waiting.length, mustCompare ? comparison(book, round++) : {});
    const { changes } = reply;
    await book.save(() => (reply.restored ? sendAllAgain(book) : receiptChanges(book, batch, reply)));
    if (changes) await book.save(() => peopleChanges(book, changes));
    if (changes?.erased.length) await book.save(() => forget(book, changes.erased));
    mustCompare = changes && !changes.more && changes.checksum !== Object.values(stamps(book)).reduce((a, b) => a + b, 0);
    if (reply.restored || changes?.more || mustCompare || unsent(book).length) continue;
    await book.save(() => settle(book));
    await book.save(() => prune(book));
    // Her records have gone, whatever becomes of this.
    return Promise.race([followEditions(reply.editions).catch(() => {}), new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
  }
}

// Syncs by itself until `stop`. `trouble` is the key of the words that say why it last failed.
export class Syncer extends EventTarget {
  constructor(book) {
    super();
    Object.assign(this, { book, retry: FIRST_RETRY, soon: () => this.run() });
    book.addEventListener("queued", this.soon);
    addEventListener("online", this.soon);
    this.run();
  }

  async run() {
    this.isAskedAgain = this.isRunning;
    if (this.isRunning || this.isStopped) return;
    clearTimeout(this.timer);
    this.report({ isRunning: true });
    const trouble = await syncFully(this.book).then(
      () => null,
      (error) => (error instanceof UnknownPhone ? "unknown_phone" : "unreachable"),
    );
    const wait = this.isAskedAgain ? 0 : trouble ? this.retry : WHEN_ALL_IS_SENT;
    this.timer = setTimeout(this.soon, wait);
    this.report({ isRunning: false, trouble, retry: trouble ? Math.min(2 * this.retry, LAST_RETRY) : FIRST_RETRY });
  }

  report(state) {
    Object.assign(this, state);
    this.dispatchEvent(new Event("state"));
  }

  stop() {
    this.isStopped = true;
    clearTimeout(this.timer);
    removeEventListener("online", this.soon);
  }
}
