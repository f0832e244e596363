/** As records/pathway/ has it. `at` is in milliseconds and `on` is its local day. */
export interface Fact {
  id: string;
  kind: string;
  at: number;
  on: string;
  value?: string;
  set_aside?: boolean;
  screening?: string | null;
  referral?: string | null;
  /** What an undo undoes. */
  fact?: string;
  /** The screening that an undo withdraws, if its family must be told. */
  retracts?: string;
  /** The needs that a reason ends. */
  facts?: string[];
  /** Earlier facts, and urgent screenings, of which its author did not know. */
  unseen?: string[];
  /** The version of a check that a review or a raise is of. */
  of?: string;
  advice?: string | null;
  told?: string | null;
  reason?: string;
  signed?: boolean;
  /** A family's own word, once the programme has them. */
  unconfirmed?: boolean;
  due_on?: string;
}

/** A screening. It keeps the place of its first fact, whatever corrects it later. */
export interface Check {
  first: Fact;
  version: Fact;
  advised: Fact;
  told?: string | null;
  review?: Fact;
  isWithdrawn: boolean;
  retraction?: Fact;
}

export interface Step {
  step: string;
  why: string;
  due: string;
  fact: string;
  screening: string | null;
  referral: string | null;
  urgent: boolean;
  since: number;
}

export interface History {
  facts: Fact[];
  /** Those that stand. */
  live: Fact[];
  checks: Map<string, Check>;
  status: string;
  steps: Step[];
}
