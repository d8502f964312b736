import type { Rule } from '../../schema/builders.js';

/**
 * A CEL test that `subject` matches. Patterns keep to what Go's RE2 and JavaScript read alike: no lookaround,
 * no backreference and no `\s`.
 */
export function celMatches(subject: string, pattern: RegExp): string {
  return `${subject}.matches(${JSON.stringify(pattern.source)})`;
}

/** Preferred to the `pattern` keyword, whose refusal only quotes the expression. */
export function matching(pattern: RegExp, message: string): Rule<string> {
  return { rule: celMatches('self', pattern), message, holds: (self) => pattern.test(self) };
}

export function notMatching(pattern: RegExp, message: string): Rule<string> {
  return { rule: `!${celMatches('self', pattern)}`, message, holds: (self) => !pattern.test(self) };
}

export function exactlyOneOf<K extends string>(...fields: K[]): Rule<Partial<Record<K, unknown>>> {
  return {
    rule: `[${fields.map((field) => `has(self.${field})`).join(', ')}].exists_one(given, given)`,
    message: `set exactly one of ${fields.slice(0, -1).join(', ')} and ${fields.at(-1)}`,
    holds: (self) => fields.filter((field) => self[field] !== undefined).length === 1,
  };
}

/** Refuses `field` whenever `other` is set. */
export function notBeside<K extends string>(
  field: K,
  other: K,
  why: string,
): Rule<Partial<Record<K, unknown>>> {
  return {
    rule: `!has(self.${field}) || !has(self.${other})`,
    message: `cannot be set beside ${other}: ${why}`,
    fieldPath: `.${field}`,
    holds: (self) => self[field] === undefined || self[other] === undefined,
  };
}

export function reservedKeys(keys: readonly string[]): Rule<object> {
  return {
    rule: keys.map((key) => `!('${key}' in self)`).join(' && '),
    message: `cannot set a reserved key: ${keys.join(', ')}`,
    holds: (self) => !keys.some((key) => Object.hasOwn(self, key)),
  };
}
