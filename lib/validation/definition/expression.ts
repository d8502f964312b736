import type { ASTNode } from '@marcbachmann/cel-js';
import { messageOf } from '../../core/errors.js';
import type { JsonSchema, Rule } from '../../schema/builders.js';
import { celName, spellingsOf } from '../../schema/cel-names.js';
import { quote } from '../../schema/issue.js';
import { re2 } from '../../schema/patterns.js';
import { closest } from '../../schema/suggest.js';
import { nodesIn, readsOldSelf, reasonOf, syntaxTree } from '../cel/compile.js';
import { largestSize, scanCost } from './cost.js';
import type { Flaw } from './mistake.js';
import { FUNCTIONS, GLOBALS, MACROS } from './vocabulary.js';

// This is not all of CEL's type checker. What it cannot tell has no type and costs nothing, so that it refuses only
// what the API server is sure to refuse.

interface Value {
  readonly type?: string;
  readonly schema?: JsonSchema;
  /** The most members or bytes that it can have. */
  readonly size?: number;
  /** No more than the API server's estimate for working it out. */
  readonly cost: number;
}

type Scope = ReadonlyMap<string, Value>;

class Refusal extends Error {
  constructor(readonly flaw: Flaw) {
    super(flaw.problem);
  }
}

const SCHEMA_TYPES = {
  string: 'string',
  integer: 'int',
  number: 'double',
  boolean: 'bool',
  array: 'list',
  object: 'object',
};
const LITERAL_TYPES: Partial<Record<string, string>> = {
  string: 'string',
  bigint: 'int',
  number: 'double',
  boolean: 'bool',
};
const SCALARS = new Set(Object.values(LITERAL_TYPES));
const FORMATS_WITH_TYPES = ['byte', 'date', 'date-time', 'duration'];
/** Optional members of a literal, and quoted field names, which Kubernetes may read and our parser does not. */
const NEWER_SYNTAX = /[[{,]\s*\?|`/;

/** A rule's estimated cost, or its first flaw. The flaw's problem goes on from the words "the rule". */
export function readRule(
  { rule, ...rest }: Rule,
  schema: JsonSchema,
): { flaw?: Flaw; cost: number; readsOldSelf?: boolean } {
  let tree: ASTNode;
  try {
    tree = syntaxTree(rule);
  } catch (error) {
    if ('holds' in rest || NEWER_SYNTAX.test(rule)) return { cost: 0 };
    return { flaw: { problem: `is not CEL (${reasonOf(error)})`, mend: 'Correct its syntax' }, cost: 0 };
  }
  try {
    const nodes = nodesIn(tree);
    // An author who supplies `holds` may know of functions that are newer than our list.
    if (!('holds' in rest)) nodes.forEach(checkFunction);
    const self = valueOf(schema, 1);
    const { type = 'bool', cost } = read(
      tree,
      new Map([
        ['self', self],
        ['oldSelf', self],
      ]),
    );
    if (type !== 'bool') refuse(`gives a value of type ${type}`, 'Make it a test that is true or false');
    return { cost, readsOldSelf: readsOldSelf(nodes) };
  } catch (error) {
    if (error instanceof Refusal) return { flaw: error.flaw, cost: 0 };
    throw error;
  }
}

export function patternFlaw(pattern: string): Flaw | undefined {
  try {
    re2(pattern);
    return undefined;
  } catch (error) {
    return {
      problem: `has the pattern ${quote(pattern)}, which Kubernetes cannot read (${messageOf(error)})`,
      mend: "Write it in Go's dialect RE2, which has no lookaround and no backreference",
    };
  }
}

/** What to do about a name that is none of `known`. */
export function mendForName(name: string, known: readonly string[]): string {
  const meant = closest(name, known);
  if (meant !== undefined) return `Write ${quote(meant)}`;
  return known.length > 0 ? `Use one of ${known.join(', ')}` : 'Declare it in the schema';
}

function refuse(problem: string, mend: string): never {
  throw new Refusal({ problem, mend });
}

function checkFunction(node: ASTNode): void {
  if ((node.op !== 'call' && node.op !== 'rcall') || FUNCTIONS.includes(node.args[0])) return;
  const meant = closest(node.args[0], FUNCTIONS);
  refuse(
    `calls ${quote(node.args[0])}, which Kubernetes does not have`,
    meant
      ? `Write ${quote(meant)}`
      : 'Use another function or, if your cluster has this one, give the rule "holds"',
  );
}

function valueOf(schema: JsonSchema | undefined, cost: number): Value {
  if (!schema) return { cost };
  const type =
    schema.type && !FORMATS_WITH_TYPES.includes(schema.format ?? '') ? SCHEMA_TYPES[schema.type] : undefined;
  return { type, schema, size: largestSize(schema), cost };
}

const total = (values: readonly Value[]): number => values.reduce((sum, { cost }) => sum + cost, 0);

function read(node: ASTNode, scope: Scope): Value {
  const all = (nodes: readonly ASTNode[]): Value[] => nodes.map((each) => read(each, scope));
  switch (node.op) {
    case 'value':
      return {
        type: LITERAL_TYPES[typeof node.args],
        size: typeof node.args === 'string' ? node.args.length : 0,
        cost: 0,
      };
    case 'id':
      return variable(node.args, scope);
    case '.':
    case '.?':
      return member(node.op, read(node.args[0], scope), (schema) => fieldOf(schema, node.args[1]));
    case '[]':
    case '[?]':
      read(node.args[1], scope);
      return member(
        node.op,
        read(node.args[0], scope),
        (schema) => schema.items ?? schema.additionalProperties,
      );
    case 'call':
      return call(node.args[0], node.args[1], scope);
    case 'rcall':
      return MACROS.includes(node.args[0])
        ? loop(...node.args, scope)
        : call(node.args[0], [node.args[1], ...node.args[2]], scope);
    case 'list':
    case 'map':
      return { cost: total(all(node.args.flat())) };
    case '!_':
    case '-_':
      return { ...read(node.args, scope), schema: undefined };
    default:
      return operation(node.op, all(node.args));
  }
}

function variable(name: string, scope: Scope): Value {
  if (!scope.has(name) && !GLOBALS.includes(name)) {
    refuse(
      `uses ${quote(name)}, which is not declared`,
      `For a field, write self.${name}, and put text in quotes`,
    );
  }
  return scope.get(name) ?? { cost: 0 };
}

/** After `.?`, a value is optional. Its fields are still known, and its type is no longer that of its schema. */
function member(op: string, parent: Value, pick: (schema: JsonSchema) => JsonSchema | undefined): Value {
  const value = valueOf(parent.schema && pick(parent.schema), parent.cost);
  return parent.type && !op.includes('?') ? value : { schema: value.schema, cost: value.cost };
}

function isVisible(schema: JsonSchema): boolean {
  const each = schema.items ?? schema.additionalProperties;
  return each ? isVisible(each) : Boolean(schema.type ?? schema['x-kubernetes-int-or-string']);
}

function fieldOf(schema: JsonSchema, name: string): JsonSchema | undefined {
  if (schema.additionalProperties || !schema.type) return schema.additionalProperties;
  if (schema.type !== 'object') {
    refuse(
      `reads the field ${quote(name)} of a value of type ${SCHEMA_TYPES[schema.type]}`,
      'Put the rule on the object that has the field',
    );
  }
  const fields = Object.entries(schema.properties ?? {});
  const [, field] = fields.find(([declared]) => spellingsOf(declared).includes(name)) ?? [];
  if (!field) {
    refuse(
      `reads the field ${quote(name)}, which the schema does not have`,
      mendForName(
        name,
        fields.map(([each]) => celName(each)),
      ),
    );
  }
  if (!isVisible(field))
    refuse(`reads ${quote(name)}, which has no type`, 'Give that field a schema other than s.anyValue');
  return field;
}

function call(name: string, operands: readonly ASTNode[], scope: Scope): Value {
  const values = operands.map((each) => read(each, scope));
  const cost = total(values);
  const pattern = operands[1]?.args;
  if (
    ['matches', 'find', 'findAll'].includes(name) &&
    operands[1]?.op === 'value' &&
    typeof pattern === 'string'
  ) {
    const flaw = patternFlaw(pattern);
    if (flaw) throw new Refusal(flaw);
    return { cost: cost + scanCost(values[0]?.size ?? 0) * Math.ceil([...pattern].length / 4) };
  }
  return name === 'size' ? { type: 'int', cost: cost + 1 } : { cost };
}

function loop(name: string, over: ASTNode, args: readonly ASTNode[], scope: Scope): Value {
  const range = read(over, scope);
  const variables = args.slice(0, -1).flatMap((each) => (each.op === 'id' ? each.args : []));
  const isPlain = args.length === 2 && !name.startsWith('opt') && range.type !== undefined;
  const item = valueOf(isPlain ? range.schema?.items : undefined, 1);
  const inner = new Map([...scope, ...variables.map((variable) => [variable, item] as const)]);
  const step = total(args.slice(1).map((each) => read(each, inner)));
  // Each turn also reads and updates the result so far.
  return { cost: range.cost + (isPlain ? (range.size ?? 0) * (step + 2) : 0) };
}

function operation(op: string, operands: readonly Value[]): Value {
  const [left = { cost: 0 }, right = { cost: 0 }] = operands;
  const cost = total(operands);
  if (op === '?:') return { cost: left.cost + Math.max(...operands.slice(1).map((each) => each.cost)) };
  if (op === 'in') return { type: 'bool', cost };
  if (op === '&&' || op === '||') {
    const other = operands.find(({ type = 'bool' }) => type !== 'bool');
    if (other)
      refuse(
        `uses ${op} on a value of type ${other.type}`,
        'Compare it with something, or test a field with has()',
      );
    return { type: 'bool', cost };
  }
  checkOperands(op, left.type, right.type);
  if (!/[=<>]/.test(op)) return { type: left.type === right.type ? left.type : undefined, cost };
  const isText = left.type === 'string' && right.type === 'string';
  return { type: 'bool', cost: cost + (isText ? scanCost(Math.min(left.size ?? 0, right.size ?? 0)) : 0) };
}

/** Only `<` and its like take an int and a double together. */
function checkOperands(op: string, ...types: readonly (string | undefined)[]): void {
  if (types[0] === types[1] || !types.every((type) => type && SCALARS.has(type))) return;
  if (/[<>]/.test(op) && types.includes('int') && types.includes('double')) return;
  refuse(
    `uses ${op} on the types ${types.join(' and ')}`,
    'Convert one side with int(), double() or string()',
  );
}
