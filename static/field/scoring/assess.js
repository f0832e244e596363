import { scoreMemory } from "./memory.js";
import { scoreRisk } from "./risk.js";

const SCORERS = { memory: scoreMemory, risk: scoreRisk };

export function assess(form, answers, model) {
  if (answers.urgent_signs?.length) return { status: "urgent", advice: "urgent", detail: {} };
  return SCORERS[form](answers, model);
}

// The key of a result's wording, as in results/wording/.
export function verdictOf({ form, result }) {
  if (result.status === "urgent") return "urgent";
  if (form === "risk") return result.probability == null ? "too_young" : (result.advice ?? "not_raised");
  const { reasons } = result.detail;
  if (reasons.includes("rapid_decline")) return "see_doctor_soon";
  const isIncomplete = result.status === "insufficient" || (result.advice === "follow_up" && reasons.every((reason) => reason === "doubtful"));
  return isIncomplete ? "incomplete" : result.advice;
}
