// One worker's records, unsealed in memory for as long as the app is unlocked. Its shelves:
//   outbox    records without a receipt, and rejected ones
//   accepted  records with a receipt, until the server's own copy has come down
//   sent      the same after that, in case the server is restored. Read only when needed
//   people    the server's copy of her people, in groups by the first sign of their id
//   drafts    unfinished forms
//   notes     the set-up, and where sync has got to
import { dayIn, readClock } from "../dates.js";
import { NotSaved, read, rowsOn, write } from "./database.js";
import { importKey, newId, seal, unseal } from "./sealing.js";

const IN_MEMORY = ["outbox", "accepted", "people", "drafts", "notes"];
const OF_PEOPLE = ["outbox", "accepted", "people"];

// Whether a record corrects one that the server rejected.
function mends({ kind, screening, referral }, old) {
  if (kind === "details_changed") return [kind, "registered"].includes(old.kind);
  if (kind === "referral_changed") return old.kind === "referred" ? old.id === referral : old.kind === kind && old.referral === referral;
  return kind === "screened" && old.kind === kind && old.screening === screening;
}

// It starts with the visit, so that visits can be counted while the phone is locked.
export const rowId = ({ record, day }) => `${record.person_id} ${day}/${record.id}`;

export const countVisits = (rowIds) => new Set([...rowIds].map((id) => id.split("/")[0])).size;

export const inOrder = (entries) => [...entries].sort((a, b) => a.order - b.order);

export const sealedShelves = (vault) => Promise.all(IN_MEMORY.map((shelf) => rowsOn(vault, shelf)));

export class Notebook extends EventTarget {
  static async open(vault, { key, token }, sealed = sealedShelves(vault)) {
    const book = Object.assign(new Notebook(), { vault, token, key: await importKey(key) });
    await Promise.all(IN_MEMORY.map(async (shelf, place) => (book[shelf] = await book.readShelf(shelf, (await sealed)[place]))));
    return book;
  }

  async readShelf(shelf, sealed) {
    const rows = sealed ?? (await rowsOn(this.vault, shelf));
    return new Map(await Promise.all(rows.map(async (row) => [row.id, await unseal(this.key, row.sealed)])));
  }

  note(name) {
    return this.notes.get(name) ?? {};
  }

  get setup() {
    return { sites: [], villages: [], facilities: [], ...this.note("setup") };
  }

  siteOf(person) {
    const { sites, villages } = this.setup;
    const village = villages.find(({ id }) => id === person?.village);
    return sites.find(({ id }) => id === (village?.site ?? person?.site)) ?? sites[0] ?? {};
  }

  modelFor(person, form) {
    return this.setup.site_models?.[this.siteOf(person).id]?.[form] ?? this.setup.models[form];
  }

  get clock() {
    return readClock(this.note("sync"));
  }

  today(person) {
    return dayIn(this.siteOf(person).time_zone, this.clock.now);
  }

  // Each change is [shelf, id, value], with no value to delete. All are stored or none is, and
  // memory follows only then. Give a function if the changes depend on what is stored.
  save(changes) {
    if (this.isClosed) return Promise.reject(new NotSaved());
    const turn = (this.lastSave ?? Promise.resolve()).then(async () =>
      this.store(typeof changes === "function" ? await changes() : changes));
    this.lastSave = turn.catch(() => {});
    return turn;
  }

  // Saves that were already asked for still happen.
  close() {
    this.isClosed = true;
    return this.lastSave;
  }

  async store(changes) {
    if (!changes.length) return;
    const vault = this.vault.id;
    // If the browser has just cleared its storage, memory holds the only copy.
    const isCleared = !(await read((vaults) => vaults.count(vault)).catch(() => 1));
    const kept = isCleared ? IN_MEMORY.flatMap((shelf) => [...this[shelf]].map((row) => [shelf, ...row])) : [];
    const sealed = await Promise.all([...kept, ...changes].map(async ([shelf, id, value]) =>
      ({ vault, shelf, id, sealed: value && (await seal(this.key, value)) })));
    await write((vaults, rows) => {
      if (isCleared) vaults.put(this.vault);
      for (const row of sealed) row.sealed ? rows.put(row) : rows.delete([vault, row.shelf, row.id]);
    });
    for (const [shelf, id, value] of changes) value ? this[shelf]?.set(id, value) : this[shelf]?.delete(id);
    if (changes.some(([shelf]) => OF_PEOPLE.includes(shelf))) this.overlaid = null;
    this.dispatchEvent(new Event("saved"));
  }

  // Returns the record's id, which is also its fact's.
  async queue(person, fields, { shown, alongWith } = {}) {
    return (await this.queueAll([[person, fields, shown]], alongWith))[0];
  }

  // Each is [person, record, what to show of it]. A record takes the place of a rejected one that
  // it mends, and whatever was rejected along with that one is tried again.
  async queueAll(records, alongWith = []) {
    const ids = [];
    await this.save(() => {
      let { order = 0, made = 0 } = this.note("queue");
      const latest = new Map();
      const entries = records.flatMap(([person, fields, shown]) => {
        const rejected = [...this.outbox.values()].filter((old) => old.rejected && old.record.person_id === person.id);
        const mended = rejected.find(({ record }) => mends(fields, record));
        if (mended) {
          const { kind, id, told } = mended.record;
          ids.push(id);
          const entry = { ...mended, ...shown, isRevision: mended.isRevision, name: person.name, record: { ...mended.record, ...fields, kind, told } };
          return [...rejected, entry].map((each) => ({ ...each, rejected: null }));
        }
        // Facts are ordered by their times, so no two share one. A clock that was set back is followed.
        made = Math.abs(made - Date.now()) < 1000 ? Math.max(made + 1, Date.now()) : Date.now();
        const at = Math.max(this.clock.now, (latest.get(person.id) ?? 0) + 1, ...(person.facts ?? []).map((fact) => fact.at + 1));
        latest.set(person.id, at);
        const day = this.today(person);
        const usual = { id: newId(), person_id: person.id, made_at: new Date(made).toISOString(), clock_behind: this.clock.isBehind };
        ids.push(usual.id);
        return { order: ++order, day, at, ...shown, name: person.name, rejected: null, record: { ...usual, on: day, seen: person.seen ?? null, ...fields } };
      });
      return [...alongWith, ...entries.map((each) => ["outbox", rowId(each), each]), ["notes", "queue", { order, made }]];
    });
    this.dispatchEvent(new Event("queued"));
    return ids;
  }
}
