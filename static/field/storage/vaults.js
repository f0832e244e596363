// One vault for each worker who uses this phone, and what can be done without opening it.
import { dayIn } from "../dates.js";
import { download } from "../dom.js";
import { rules } from "../pack.js";
import { FORMAT, allVaults, removeVault, rowsOn, write } from "./database.js";
import { Notebook, countVisits, sealedShelves } from "./notebook.js";
import { toBase64, unwrap, wrap } from "./sealing.js";

const ENROL = "/field/enrol/";

const keep = (vault) => write((vaults) => vaults.put(vault));

export async function whoIsSignedIn() {
  try {
    const reply = await fetch(ENROL, { redirect: "manual" });
    return reply.ok ? await reply.json() : null;
  } catch {
    return null;
  }
}

// Null if the server cannot be reached. A vault that she already has keeps all its rows.
export async function enrol(session, pin) {
  const known = await allVaults();
  const body = JSON.stringify(Object.fromEntries(known.map(({ id, worker }) => [id, worker])));
  const headers = { "X-CSRFToken": session.csrf, "Content-Type": "application/json" };
  const given = await fetch(ENROL, { method: "POST", redirect: "error", headers, body })
    .then((reply) => reply.json())
    .catch(() => null);
  if (!given?.key) return null;
  const { id, worker, name, ...secrets } = given;
  const vault = { id, worker, name, tries: 0, wrapped: await wrap(pin, secrets) };
  await keep(vault);
  for (const revoked of known.filter((old) => old.worker === worker && old.id !== id)) {
    const unsent = [...(await rowsOn(revoked, "outbox")), ...(await rowsOn(revoked, "drafts"))];
    if (!unsent.length) await removeVault(revoked);
  }
  return Notebook.open(vault, secrets);
}

// Null if the PIN is wrong. After the last try, only the server has the key.
export async function unlock(vault, pin) {
  // Stretching the PIN is slow on purpose, so her rows and the browser's calendars are loaded meanwhile.
  const loading = sealedShelves(vault).finally(() => dayIn("UTC", 0));
  const [secrets, sealed] = await Promise.all([unwrap(pin, vault.wrapped), loading]);
  if (vault.tries || !secrets) {
    vault.tries = secrets ? 0 : vault.tries + 1;
    if (vault.tries >= rules.PIN_TRIES) vault.wrapped = null;
    // A full phone must still open, since sending is what frees it.
    await keep(vault).catch(() => {});
  }
  return secrets && Notebook.open(vault, secrets, sealed);
}

export const waitingIn = async (vault) => countVisits((await rowsOn(vault, "outbox")).map((row) => row.id));

export async function saveRescueFile(vault) {
  const records = (await rowsOn(vault, "outbox")).map((row) => toBase64(row.sealed));
  const content = JSON.stringify({ format: FORMAT, phone: vault.id, worker: vault.worker, records });
  download(new Blob([content], { type: "application/json" }), `memorycheck-rescue-${vault.worker}.json`);
}
