/** Bounds on input, so that no file can hang a check or exhaust its memory. docs/gitops.md lists them. */
export const LIMITS = {
  fileBytes: 64 * 1024 * 1024,
  /** Keys, values, punctuation, comments and gaps. The parser holds a whole document's worth at once. */
  documentTokens: 4_000_000,
  /** Levels of maps and lists. The deepest objects in common use, CRDs, have about 40. */
  nesting: 100,
  /** What the aliases of one document may add to it, in values and in characters. */
  aliasValues: 100_000,
  aliasCharacters: 16 * 1024 * 1024,
  /** etcd's default bound on a request. A cluster cannot store a larger object. */
  objectBytes: 1.5 * 1024 * 1024,
} as const;

export function mebibytes(bytes: number): string {
  return `${bytes / 1024 / 1024} MiB`;
}
