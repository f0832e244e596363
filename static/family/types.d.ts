import type { Answers, Field, Step } from "../forms/types";

/** As screening/family/screens.py gives it. */
export interface Screens {
  /** The address below which each screen has its own. */
  root: string;
  /** Where the link leads once the form is left. */
  onward: string;
  /** The one half that this link may answer. Empty for the owner. */
  half: string;
  halves: string[];
  /** After the first part the server chooses the form, by their age. */
  may_change_form: boolean;
  steps: Step[];
  fields: Record<string, Field>;
  second_look: { fields: string[]; values: unknown[]; at_least: number } | null;
  words: Record<string, string>;
  markup: { page: string; check: string; urgent: string; halves: Record<string, string> };
  answers: Answers;
  answered_ago: Record<string, number>;
  name: string;
  round: number;
  version: string;
}

/** What was tapped, until the server has it. */
export interface Unsent {
  id: string;
  at: number;
  round: number;
  step?: string;
  answers: Answers;
  /** Set on the tap that asks for the result, whose `answers` are those that were shown. */
  name?: string;
}

export interface Reply {
  version?: string;
  /** Another phone has changed the answers. */
  is_stale?: boolean;
  refused?: string;
  /** The result, to be shown at `address`. Without it, the address is to be opened. */
  page?: string;
  address?: string;
  is_gone?: boolean;
}
