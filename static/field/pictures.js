// Line drawings for a worker who reads little, by the code of the answer or step that each shows.
// Emoji differ from phone to phone, and old phones lack some. Each is one path on a grid of 24.

/** @type {(x: number, y: number, radius: number) => string} */
const ring = (x, y, radius) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

/** @type {(x: number, y: number, size: number) => string} */
const figure = (x, y, size) =>
  `${ring(x, y, size)}M${x - 1.6 * size} 21v-2a${1.6 * size} ${1.6 * size} 0 0 1 ${3.2 * size} 0v2`;

const FACE = ring(12, 12, 10);
const EYES = "M8.5 9.5v.5M15.5 9.5v.5";
const HOUSE = "M2 12l10-9 10 9M5 10v11h14V10";
const CLINIC = "M4 21V5h16v16zM12 9v7M8.5 12.5h7";
const CALENDAR = "M3 5h18v16H3zM3 10h18M8 2v5M16 2v5";
const BUBBLE = "M3 4h18v12H11l-5 5v-5H3z";
const SHEET = "M5 2h14v20H5z";
const TICK = "M4 13l5 6L20 5";
const CROSS = "M5 5l14 14M19 5L5 19";
const QUERY = "M7 8a5 5 0 1 1 7 4.6c-1.5.7-2 1.4-2 2.9M12 21v.1";
const NOTHING = `${ring(12, 12, 9)}M6 18L18 6`;
const WARNING = "M12 3l10 18H2zM12 10v5M12 18v.1";
const CLOCK = `${FACE}M12 6v6l4 3`;
const MOON = "M20 15A9 9 0 1 1 10 3a7.5 7.5 0 0 0 10 12z";
const HEART = "M12 21C-5 10 6-2 12 7c6-9 17 3 0 14z";
const PENCIL = "M3 21l1-5L17 3l4 4L8 20zM14 6l4 4";

/** @type {Record<string, string>} */
const DRAWINGS = {
  yes: TICK,
  no: CROSS,
  unknown: QUERY,
  dk: QUERY,
  na: NOTHING,
  none: NOTHING,
  much_better: "M5 11l7-7 7 7M5 20l7-7 7 7",
  better: "M5 15l7-7 7 7",
  same: "M5 9h14M5 15h14",
  worse: "M5 9l7 7 7-7",
  much_worse: "M5 4l7 7 7-7M5 13l7 7 7-7",
  speak: "M3 9h4l5-5v16l-5-5H3zM16 9a4 4 0 0 1 0 6M19 5a9 9 0 0 1 0 14",

  sudden_confusion: `${FACE}M7 8l3 3M10 8l-3 3M14 8l3 3M17 8l-3 3M7 16q2.5-2 5 0t5 0`,
  stroke_signs: `${FACE}M8.5 9v.5M14 10l3 1.5M8 14.5q5-.5 8 3.5`,
  injury_or_fever: `${FACE}M3 8l15-4M2.5 12.5L21 7.5M9 14v.5M15 13v.5M10 18h4`,
  danger: WARNING,
  sight_or_hearing: `${ring(6, 15, 4)}${ring(18, 15, 4)}M10 15h4M2 14l3-9h2M22 14l-3-9h-2`,
  noise: "M2 10v4h4l10 5V5L6 10zM7 15l1 6M20 8l2-2M20 12h3M20 16l2 2",
  language: `${BUBBLE}M8 10h.1M12 10h.1M16 10h.1`,
  prompts: CALENDAR,
  unwell: "M10 14V4a2 2 0 0 1 4 0v10a4.2 4.2 0 1 1-4 0zM17 5h3M17 9h3",
  got_lost: "M12 2v20M12 4h7l3 3-3 3h-7M12 11H5l-3 3 3 3h7",
  fire: "M12 2c1 6 7 7 7 13a7 7 0 0 1-14 0c0-3 2-5 3-6 0 2 1 3 2 3 2-2 0-6 2-10z",
  driving: `M2 17v-5l3-1 2-5h9l3 5 3 1v5h-2M9 17h6M5 11h14${ring(6.5, 17, 2.5)}${ring(17.5, 17, 2.5)}`,
  medicines: "M4 13l9-9a5 5 0 0 1 7 7l-9 9a5 5 0 0 1-7-7zM8.5 8.5l7 7",
  personality: `${FACE}M7 8l3.5 2.5M17 8l-3.5 2.5M8 16h8`,
  low_mood: `${FACE}${EYES}M8 17q4-4 8 0`,
  hallucinations: `M2 14q10-12 20 0-10 11-20 0z${ring(12, 14, 2)}M12 2v2M4 4l2 2M20 4l-2 2`,
  falls: `${ring(5, 7, 2.5)}M8 10l6 6 7-3M14 16l6 2M10 12l4-6M10 12l-5 4M2 22h20`,
  alcohol: "M10 2h4v6l3 4v10H7V12l3-4zM7 16h10",
  sedatives: `${MOON}M16 3h5l-5 5h5`,
  needs_help: `${ring(7, 5, 2.5)}${ring(17, 7, 2.5)}M7 8v13M7 11l5 3 5-2M17 10v11M17 13l5 2v6`,
  weeks: "M2 5h5l2 14h13",
  months: "M2 5h3l11 14h6",
  years: "M2 8l20 8",

  partner: figure(6, 10, 2.8) + figure(18, 10, 2.8),
  child: figure(7.5, 7, 3.5) + figure(19, 13, 2),
  relative: `${figure(5, 13, 2)}${figure(19, 13, 2)}${ring(12, 5, 2.5)}M8 12q4-3 8 0`,
  friend: `${HOUSE}M10 21v-6h4v6`,
  carer: `${figure(9, 8, 3.5)}M19 3v6M16 6h6`,
  female: `${ring(12, 5, 3)}M12 9l-5 9h10zM10 18v4M14 18v4`,
  male: `${ring(12, 5, 3)}M8 10h8v6H8zM10 16v6M14 16v6`,
  other: figure(12, 7, 4),

  absent: "M6 21V3h12v18M3 21h18M14.5 12v1",
  later: CLOCK,
  refused: CROSS,
  declined: CROSS,
  attended: TICK,
  not_yet: CLOCK,
  moved: "M2 12l6-6 6 6M4 10v10h8V10M15 16h7M19 13l3 3-3 3",
  died: "M4 15h16q-1 6-8 6t-8-6zM12 3c4 5 3 8 0 8s-4-3 0-8z",

  not_eating: "M3 12h18a9 9 0 0 1-18 0zM12 2v7M9 6l3 3 3-3",
  pain: "M13 2L5 14h6l-1 8 9-13h-7z",
  poor_sleep: MOON,
  wetting: "M12 2c3 5 7 9 7 13a7 7 0 0 1-14 0c0-4 4-8 7-13z",
  idle: "M7 3v18M7 13h11v8M7 8h3",
  papers: `${SHEET}M9 7h6M9 11h6M9 17l2-2 2 2 2-1`,
  cannot_go_on: "M2 8h18v9H2zM22 11v3M5 11v3",
  alone: figure(12, 7, 4),

  get_help: WARNING,
  refer: CLINIC,
  chase: "M2 21V8h11v13zM7.5 12v5M5 14.5h5M16 6a3 3 0 1 1 4.5 2.6q-1.5.9-1.5 2.4M19 15v.1",
  offer_again: `${BUBBLE}M12 7v6M9 10h6`,
  invite: "M2 5h20v14H2zM2 6l10 8 10-8",
  find_out: `${ring(10, 10, 7)}M15 15l7 7`,
  care_visit: HEART,
  repeat: "M20 12a8 8 0 1 1-3-6.2M18 2v5h-5",
  first_check: `${SHEET}M9 8h6M9 12h6M9 16h3`,
  draft: PENCIL,
  call: "M5 3h4l2 5-3 2a12 12 0 0 0 6 6l2-3 5 2v4q0 2-2 2A17 17 0 0 1 3 5q0-2 2-2z",
  tell: `${BUBBLE}M12 7v3M12 13v.1`,
  signed: `${BUBBLE}M8 10l3 3 5-6`,
  note: `${BUBBLE}M7 8h10M7 12h6`,
  fix: "M14 3a5.5 5.5 0 0 0-4 8l-7 7 3 3 7-7a5.5 5.5 0 0 0 8-4l-3 2-4-1-1-4z",
  undone: `${BUBBLE}M9 7l6 6M15 7l-6 6`,
  rejected: `${SHEET}M9 9l6 6M15 9l-6 6`,
};

/**
 * An answer that has no drawing gets none, so a new form needs no change here.
 * @param {string} name
 */
export function picture(name) {
  if (!(name in DRAWINGS)) return null;
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("class", "picture");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("data-picture", name);
  svg.innerHTML = `<path d="${DRAWINGS[name]}"/>`;
  return svg;
}

// Scales are known by their values. The numbers of any other question are counts, with no picture.
/** @type {Record<string, Record<string, string>>} */
const SCALES = {
  "1 0": { 1: "yes", 0: "no" },
  "1 2 3 4 5 na dk": { 1: "much_better", 2: "better", 3: "same", 4: "worse", 5: "much_worse" },
};

/**
 * Puts a picture on each answer of a rendered question.
 * @param {HTMLFormElement} form
 */
export function illustrate(form) {
  for (const question of form.querySelectorAll("fieldset")) {
    const controls = /** @type {HTMLInputElement[]} */ ([...question.querySelectorAll("[value]")]);
    const values = controls.map(({ value }) => value).filter((value) => value !== "unknown");
    const scale = SCALES[values.join(" ")] ?? {};
    for (const control of controls) {
      const drawn = picture(scale[control.value] ?? control.value);
      if (drawn && control.matches("button")) control.prepend(drawn);
      else if (drawn) control.after(drawn);
    }
  }
}
