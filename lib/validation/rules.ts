import { type JsonSchema, NOTES, type Rule } from '../schema/builders.js';
import { fromFieldPath } from '../schema/cel-names.js';
import { escapeInvisible, type Issue } from '../schema/issue.js';
import { compile, reasonOf } from './cel/compile.js';
import { toCel } from './cel/values.js';

/** What a schema's own rules say about a new value of the right shape. Paths start at that value. */
export function ruleIssues(schema: JsonSchema, value: unknown): Issue[] {
  return broken(schema['x-kubernetes-validations'], schema, value);
}

/** The same for a schema's own warnings. */
export function warningIssues(schema: JsonSchema, value: unknown): Issue[] {
  return broken(schema[NOTES]?.warnings, schema, value);
}

function broken(rules: readonly Rule[] | undefined, schema: JsonSchema, value: unknown): Issue[] {
  if (!rules) return [];
  const self = toCel(schema, value);
  return rules.flatMap((rule) => {
    const message = rule.holds ? holdsProblem(rule, value) : celProblem(rule, self);
    return message === undefined ? [] : [{ path: fromFieldPath(rule.fieldPath), message }];
  });
}

function celProblem({ rule, message }: Rule<unknown>, self: unknown): string | undefined {
  const compiled = compile(rule);
  if (compiled.kind === 'transition') return undefined;
  if (compiled.kind === 'unsupported') {
    const advice = 'Correct it, or give it a "holds" function that makes the same test.';
    return `the rule ${JSON.stringify(rule)} cannot be checked without a cluster: ${compiled.reason}. ${advice}`;
  }
  try {
    return compiled.evaluate({ self }) === true ? undefined : message;
  } catch (error) {
    // The API server, too, refuses a value for which a rule ends in an error.
    return `${message} (the rule failed: ${escapeInvisible(reasonOf(error))})`;
  }
}

function holdsProblem(rule: Rule<unknown>, value: unknown): string | undefined {
  try {
    return rule.holds?.(value) ? undefined : rule.message;
  } catch {
    return rule.message;
  }
}
