/** As questionnaires/as_data.py gives them. Null is "don't know"; an absent name was not asked. */
// biome-ignore lint/suspicious/noExplicitAny: each form has its own kinds of answer
export type Answers = Record<string, any>;

/** The values that a form's controls have under each name. */
export type Typed = Record<string, string[]>;

export interface Condition {
  name: string;
  one_of: unknown[];
  at_least: number | null;
}

export interface Field {
  kind: "number" | "textarea" | "checkbox" | "radio";
  short: string;
  options: [string, string][];
  if_blank: string;
  needs_column: boolean;
  max_length: number;
  possible: [number, number];
  usual: [number, number];
  whole: boolean;
  /** A count of years that cannot have begun before this age. */
  since_age: number | null;
}

export interface Step {
  slug: string;
  part: string;
  title: string;
  fields: string[];
  required: string[];
  skip_if: Condition[];
  deadline: { after: string; minutes: number } | null;
  shows: { field: string; texts: string[] } | null;
  has_units: boolean;
  is_confidential: boolean;
  html: string;
}

export type Remarks = Record<string, string | undefined>;

/** A form's fields, and what its own script knows of them. */
export interface Reader {
  fields: Record<string, Field>;
  age?: number;
  /** Moves what belongs in two boxes out of one. */
  spread?: (typed: Typed) => Typed;
  /** Answers that are unlikely beside the others. */
  unlikely?: (answers: Answers) => Remarks;
  /** A number in another unit. */
  reread?: (name: string, value: number) => { measure: number; query: string } | null;
  /** The rules that span fields. */
  reconcile?: (answers: Answers) => { derived: Record<string, number>; errors: Remarks };
}
