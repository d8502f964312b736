/** Something wrong in a definition. Neither text ends in a full stop. */
export interface Flaw {
  readonly problem: string;
  /** What to do about it, as a sentence. */
  readonly mend: string;
}

export interface Mistake extends Flaw {
  /** An option of the definition, such as `plural`, or a field of its schema, such as `spec.ports[*].name`. */
  readonly field: string;
}
