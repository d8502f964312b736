import { fieldSchema, type JsonSchema, type Rule } from '../../schema/builders.js';
import { fromFieldPath } from '../../schema/cel-names.js';
import { check } from '../../schema/check.js';
import { applyDefaults } from '../../schema/defaults.js';
import { fieldName, type Issue, quote } from '../../schema/issue.js';
import { compile } from '../cel/compile.js';
import { ruleIssues } from '../rules.js';
import { mostOccurrences } from './cost.js';
import { mendForName, patternFlaw, readRule } from './expression.js';
import type { Flaw, Mistake } from './mistake.js';

/** What the API server allows the estimated cost of one rule to be, and of all the rules of a schema. */
const RULE_BUDGET = 10_000_000;
const SCHEMA_BUDGET = 100_000_000;
const BOUND_IT =
  'Give the lists, maps and strings that rules read or lie in a maxItems, maxProperties or maxLength, or lower those';
const COUNTS = ['minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties'] as const;

/** A schema, and what its place in the whole means for its rules. */
interface Node {
  readonly schema: JsonSchema;
  readonly field: string;
  /** The product of the bounds of the lists and maps above it. */
  readonly times: number;
  /** A list above it whose items have no identity, so that no old value can be found. */
  readonly keylessList?: string;
}

/** Members come before their object, so that a default is checked against a schema that is sound. */
function* nodesIn(node: Node): Generator<Node> {
  const { schema, field, times } = node;
  for (const [name, member] of Object.entries<JsonSchema | undefined>(schema.properties ?? {})) {
    if (!member) continue;
    yield* nodesIn({ ...node, schema: member, field: field ? `${field}.${name}` : name });
  }
  const each = schema.items ?? schema.additionalProperties;
  if (each) {
    const isKeyless = schema.items && schema['x-kubernetes-list-type'] !== 'map';
    yield* nodesIn({
      schema: each,
      field: `${field}[*]`,
      times: times * (schema.maxItems ?? schema.maxProperties ?? Infinity),
      keylessList: node.keylessList ?? (isKeyless ? field : undefined),
    });
  }
  yield node;
}

/** What the API server would refuse in the schema of a whole object. Read no further than the first. */
export function* schemaMistakes(root: JsonSchema): Generator<Mistake> {
  let total = 0;
  for (const node of nodesIn({ schema: root, field: '', times: 1 })) {
    const { schema, field } = node;
    for (const flaw of [...keywordFlaws(schema), ...listFlaws(schema)]) yield { field, ...flaw };
    for (const rule of schema['x-kubernetes-validations'] ?? []) {
      const { flaw, cost } = judgeRule(rule, node);
      if (flaw) yield { field, ...flaw, problem: `the rule ${quote(rule.rule)} ${flaw.problem}` };
      total += cost;
    }
    for (const flaw of defaultFlaws(schema)) yield { field, ...flaw };
  }
  if (total > SCHEMA_BUDGET) {
    yield {
      field: 'schema',
      problem: 'together, its rules may cost more than Kubernetes allows',
      mend: BOUND_IT,
    };
  }
}

function* keywordFlaws(schema: JsonSchema): Generator<Flaw> {
  if ('presence' in schema) {
    const mend = 'Use s.optional and s.withDefault only as the outermost call on a field of s.object';
    yield { problem: 'it cannot be optional or have a default here', mend };
  }
  if (!(
    schema.type ??
    schema['x-kubernetes-int-or-string'] ??
    schema['x-kubernetes-preserve-unknown-fields']
  )) {
    yield { problem: 'it has no type', mend: 'Call a builder, such as s.string() or s.anyValue()' };
  }
  for (const keyword of COUNTS.filter(
    (each) => !Number.isInteger(schema[each] ?? 0) && schema[each] !== Infinity,
  )) {
    yield { problem: `${keyword} is ${schema[keyword]}`, mend: 'Use a whole number' };
  }
  const flaw = schema.pattern === undefined ? undefined : patternFlaw(schema.pattern);
  if (flaw) yield { ...flaw, problem: `it ${flaw.problem}` };
}

const isScalar = ({ type }: JsonSchema): boolean => type !== 'object' && type !== 'array';

function* listFlaws({ items = {}, ...list }: JsonSchema): Generator<Flaw> {
  if (
    list['x-kubernetes-list-type'] === 'set' &&
    (items.type === 'object' || items['x-kubernetes-list-type'])
  ) {
    yield {
      problem: '"unique" cannot compare such items',
      mend: 'Remove it, or name the keys of objects in "uniqueBy"',
    };
  }
  const keys = list['x-kubernetes-list-map-keys'];
  if (!keys) return;
  if (items.type !== 'object') {
    yield { problem: '"uniqueBy" needs items that are objects', mend: 'Use "unique: true" instead' };
  }
  if (keys.length === 0 || new Set(keys).size < keys.length) {
    yield { problem: `"uniqueBy" is ${quote(keys)}`, mend: 'Name at least one field, and each only once' };
  }
  for (const key of keys) yield* keyFlaws(items, key);
}

function* keyFlaws({ properties = {}, required = [] }: JsonSchema, key: string): Generator<Flaw> {
  const field = fieldSchema({ properties }, key);
  const names = `"uniqueBy" names ${quote(key)}`;
  if (!field) {
    yield {
      problem: `${names}, which the items do not have`,
      mend: mendForName(key, Object.keys(properties)),
    };
  } else if (!isScalar(field)) {
    yield { problem: `${names}, which is an ${field.type}`, mend: 'Name a string, a number or a boolean' };
  } else if (!required.includes(key) && field.default === undefined) {
    yield { problem: `${names}, which is optional`, mend: 'Make that field required, or give it a default' };
  }
}

function judgeRule(rule: Rule, { schema, times, keylessList }: Node): { flaw?: Flaw; cost: number } {
  const { flaw, cost: once, readsOldSelf } = readRule(rule, schema);
  const cost = once * (Number.isFinite(times) ? times : mostOccurrences(schema));
  if (flaw) return { flaw, cost };
  if (readsOldSelf && keylessList) {
    const problem = `compares with the old value, which the items of ${keylessList} do not have`;
    return {
      flaw: { problem, mend: 'Give that list "uniqueBy", or put the rule or s.immutable on the whole list' },
      cost,
    };
  }
  if (cost > RULE_BUDGET)
    return { flaw: { problem: 'may cost more than Kubernetes allows', mend: BOUND_IT }, cost };
  return { flaw: messageFlaw(rule) ?? fieldPathFlaw(rule, schema), cost };
}

function messageFlaw({ rule, message }: Rule): Flaw | undefined {
  const shown = (message || rule).trim();
  if (shown && !/[\r\n]/.test(shown)) return undefined;
  return {
    problem: 'has a message that is blank or has several lines',
    mend: 'Give it a message of one line',
  };
}

function fieldPathFlaw({ fieldPath }: Rule, schema: JsonSchema): Flaw | undefined {
  if (!fieldPath) return undefined;
  const target = fromFieldPath(fieldPath).reduce<JsonSchema | undefined>(
    (at, name) => at && fieldSchema(at, name),
    schema,
  );
  if (target && /^(\.[^.[\]]+|\['[^']*'\])+$/.test(fieldPath)) return undefined;
  return {
    problem: `has the fieldPath ${quote(fieldPath)}, which leads to no field`,
    mend: 'Write a path from the value that carries the rule, such as ".tls.secretName", with no list index',
  };
}

/** A rule that cannot be run here is left to the API server. */
function runnableRules(schema: JsonSchema, value: unknown): Issue[] {
  const rules = (schema['x-kubernetes-validations'] ?? []).filter(
    ({ rule }) => compile(rule).kind === 'ready',
  );
  return ruleIssues(
    { ...schema, 'x-kubernetes-validations': rules.map((rule) => ({ ...rule, holds: undefined })) },
    value,
  );
}

/** The API server checks a default as it is written, without the defaults of its own fields. */
function* defaultFlaws(schema: JsonSchema): Generator<Flaw> {
  if (schema.default === undefined || schema.default === null) return;
  const written: unknown = JSON.parse(JSON.stringify(schema.default));
  const [issue] = check(schema, written, [], runnableRules);
  if (!issue) return;
  const passesFilled = check(schema, applyDefaults(schema, written), [], runnableRules).length === 0;
  yield {
    problem: `its default ${quote(written)} is refused (${[fieldName(issue.path), issue.message].filter(Boolean).join(': ')})`,
    mend: passesFilled
      ? 'Write out the fields that the rule reads, since Kubernetes checks a default without filling it in'
      : 'Change the default, or what refuses it',
  };
}
