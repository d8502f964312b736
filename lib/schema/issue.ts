/** Field names and list indexes, from the top of a document. */
export type Path = readonly (string | number)[];

export interface Issue {
  readonly path: Path;
  readonly message: string;
}

/** A path as Kubernetes writes it: `spec.env[0].name`, `metadata.labels["example.com/shard"]`. */
export function fieldName(path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step}]`;
    return /^[\w-]{1,64}$/.test(step) ? `.${step}` : `[${quote(step)}]`;
  });
  return steps.join('').replace(/^\./, '');
}

const MAX_QUOTED = 80;

/** A user's value within a message: on one short line, and with nothing that a terminal would act on. */
export function quote(value: unknown): string {
  const text = JSON.stringify(value ?? null);
  return escapeInvisible(text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text);
}

export function escapeInvisible(text: string): string {
  return text.replace(
    /(?! )[\p{Cc}\p{Cf}\p{Z}]/gu,
    (character) => `\\u${(character.codePointAt(0) ?? 0).toString(16).padStart(4, '0')}`,
  );
}
