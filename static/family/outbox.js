// Answers stay on the phone only until the server has them. They go in order, and again on failure.
/** @import { Reply, Unsent } from "./types" */
const PREFIX = "unsent ";
const [FIRST_RETRY, LAST_RETRY, PATIENCE] = [1000, 8000, 15_000];
const MOST_AT_ONCE = 40;

/** @type {(address: string, options?: RequestInit) => Promise<any>} Null if there is no such page. */
export async function askServer(address, options) {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), PATIENCE);
  const headers = { Accept: "application/json" };
  const reply = await fetch(address, {
    headers,
    redirect: "error",
    signal: timeout.signal,
    ...options,
  });
  if (reply.status === 404) return null;
  if (!reply.ok) throw new Error(String(reply.status));
  // A Wi-Fi portal also answers 200, but not in JSON.
  return reply.json();
}

/** @type {<T>(attempt: () => Promise<T>, onFailure?: () => void) => Promise<T>} */
export async function untilItWorks(attempt, onFailure) {
  for (let wait = FIRST_RETRY; ; wait = Math.min(2 * wait, LAST_RETRY)) {
    try {
      return await attempt();
    } catch {
      onFailure?.();
      await new Promise((resolve) => {
        setTimeout(resolve, wait);
        addEventListener("online", resolve, { once: true });
      });
    }
  }
}

export class Outbox {
  version = "";
  isFailing = false;
  /** @type {(reply?: Reply) => void} Called after each try. */
  onChange = () => {};
  /** @type {Promise<void> | null} */
  sending = null;

  /** @param {string} root */
  constructor(root) {
    this.root = root;
    /** @type {Unsent[]} */
    this.unsent = this.stored();
  }

  /** @returns {Unsent[]} Another tab's too. */
  stored() {
    try {
      return JSON.parse(localStorage.getItem(PREFIX + this.root) ?? "[]");
    } catch {
      return [];
    }
  }

  /** @type {(added: Unsent[], sent: Unsent[]) => void} */
  update(added, sent) {
    /** @param {Unsent[]} all */
    const changed = (all) => [
      ...all.filter(({ id }) => !sent.some((each) => each.id === id)),
      ...added,
    ];
    const kept = changed(this.stored());
    this.unsent = changed(this.unsent);
    try {
      if (kept.length) localStorage.setItem(PREFIX + this.root, JSON.stringify(kept));
      else localStorage.removeItem(PREFIX + this.root);
      window.onbeforeunload = null;
    } catch {
      // With no storage, only this tab has them.
      window.onbeforeunload = this.unsent.length ? () => true : null;
    }
  }

  /** @param {Omit<Unsent, "id" | "at">} tapped */
  add(tapped) {
    const id = crypto.getRandomValues(new Uint32Array(2)).join("");
    this.update([{ ...tapped, id, at: Date.now() }], []);
    this.send();
  }

  /** Resolves once all is sent. */
  async send() {
    if (this.unsent.length) this.sending ??= this.sendAll();
    await this.sending;
  }

  async sendAll() {
    const noteFailure = () => {
      this.isFailing = true;
      this.onChange();
    };
    while (this.unsent.length) await untilItWorks(() => this.sendSome(), noteFailure);
    // At once, or a tap that came in between would wait for the next.
    this.sending = null;
  }

  async sendSome() {
    const batch = this.unsent.slice(0, MOST_AT_ONCE);
    // How long ago, since the phone's clock may be wrong.
    const taps = batch.map(({ at, ...tap }) => ({ ...tap, ago: Date.now() - at }));
    const body = JSON.stringify({ version: this.version, taps });
    /** @type {Reply} */
    const reply = (await askServer(`${this.root}answers/`, { method: "POST", body })) ?? {
      is_gone: true,
    };
    this.update([], reply.is_gone ? this.unsent : batch);
    Object.assign(this, { isFailing: false, version: reply.version ?? "" });
    this.onChange(reply);
  }
}

/** @param {string} [own] The outboxes that closed tabs left, but for this address's own. */
export function leftovers(own) {
  try {
    const roots = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    const outboxes = roots.map((key) => new Outbox(key.slice(PREFIX.length)));
    return outboxes.filter(({ root }) => root !== own);
  } catch {
    return [];
  }
}
