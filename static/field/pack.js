// The forms, words and rules that the server gives for one language.
// The phone keeps English and each language that has been used on it, and no other.
import { useWords } from "../forms/words.js";

export { fill, words } from "../forms/words.js";
export let pack, rules;

// A pack fits only the scripts of its own release. The service worker knows this cache too.
const SCRIPTS = new URL("..", import.meta.url).pathname;
const CACHE = `packs ${SCRIPTS}`;
const ENGLISH = "en";
const available = document.documentElement.dataset.languages.split(" ");
const address = (language) => `/field/pack/${language}`;
const used = new Set([ENGLISH]);
let reworded, editionsFetched;

export const chosenLanguage = () => localStorage.getItem("language");

export const isUsedHere = (language) => used.has(language);

async function keptLanguages() {
  const requests = await (await caches.open(CACHE)).keys();
  return requests.map(({ url }) => url.split("/").pop());
}

// From the phone if it is there, unless `afresh`. Null if the server no longer offers it.
async function fetchPack(language, afresh = false) {
  const reply = await fetch(address(language) + (afresh ? "?afresh" : ""));
  if (reply.status === 404) return null;
  const content = await reply.clone().json();
  if (content.scripts !== SCRIPTS) throw new Error("The pack is of another release");
  if (isSecureContext && (afresh || !(await keptLanguages()).includes(language))) {
    // A full phone must still open.
    await (await caches.open(CACHE)).put(address(language), reply).catch(() => {});
  }
  used.add(language);
  return content;
}

function use(content) {
  [pack, reworded] = [content, null];
  ({ rules } = pack);
  useWords(pack.words);
  document.documentElement.lang = pack.language;
  document.documentElement.dir = pack.is_right_to_left ? "rtl" : "ltr";
}

// Once the app is installed, opening it never waits for a network.
export async function loadPack() {
  const kept = isSecureContext ? await keptLanguages() : [];
  for (const language of kept) used.add(language);
  const usable = navigator.serviceWorker?.controller ? kept : available;
  const codes = [chosenLanguage(), ...navigator.languages].filter(Boolean).flatMap((code) => [code.toLowerCase(), code.split("-")[0]]);
  use((await fetchPack(codes.find((code) => usable.includes(code)) ?? ENGLISH)) ?? (await fetchPack(ENGLISH)));
}

// Fetches it, unless the phone has it. Null if that cannot be done now.
export const keepLanguage = (language) => fetchPack(language).catch(() => null);

export async function chooseLanguage(language) {
  const content = await keepLanguage(language);
  if (!content) return false;
  use(content);
  localStorage.setItem("language", language);
  return true;
}

// Each sync says which wordings are published. What fails here is tried again at the next.
export async function followEditions(editions) {
  if (editions === null || editions === (editionsFetched ?? pack.editions)) return;
  const fresh = {};
  for (const language of new Set([ENGLISH, ...(await keptLanguages())])) {
    fresh[language] = await fetchPack(language, true);
    if (!fresh[language]) await (await caches.open(CACHE)).delete(address(language));
  }
  editionsFetched = fresh[ENGLISH].editions;
  reworded = fresh[pack.language] ?? fresh[ENGLISH];
}

// For the app to call between checks, so that the three words cannot change during one.
export function useNewWording() {
  if (!reworded) return false;
  use(reworded);
  return true;
}
