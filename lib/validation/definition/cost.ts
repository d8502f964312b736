import type { JsonSchema } from '../../schema/builders.js';

// Where a schema gives no bound, the API server assumes as much as fits into one request.

const REQUEST_BYTES = 3 * 1024 * 1024;
const BYTES_PER_CHARACTER = 4;
const SHORTEST_OF_FORMAT = new Map([
  ['duration', 3],
  ['date', 12],
  ['date-time', 21],
]);

/** The fewest bytes that a value takes as JSON. */
function shortest({ type, format = '', properties = {}, required = [] }: JsonSchema): number {
  if (type === 'string') return SHORTEST_OF_FORMAT.get(format) ?? 2;
  if (type === 'boolean') return 4;
  if (type !== 'object' && type !== 'array') return 1;
  return Object.entries(properties)
    .filter(([name, field]) => required.includes(name) && field.default === undefined)
    .reduce((sum, [name, field]) => sum + name.length + shortest(field) + 4, 2);
}

/** How often a value can occur below a list or a map that has no bound. */
export function mostOccurrences(schema: JsonSchema): number {
  return Math.floor((REQUEST_BYTES - 2) / (shortest(schema) + 1));
}

/** The most members of a list or a map, or bytes of a string. It is 0 for anything else. */
export function largestSize(schema: JsonSchema): number {
  const { items, additionalProperties: values, maxLength } = schema;
  if (items) return schema.maxItems ?? mostOccurrences(items);
  if (values) return schema.maxProperties ?? Math.floor((REQUEST_BYTES - 2) / (shortest(values) + 6));
  if (schema.type !== 'string' || schema.enum || schema.format) return 0;
  return maxLength === undefined ? REQUEST_BYTES - 2 : maxLength * BYTES_PER_CHARACTER;
}

/** The cost of going through a string once. */
export function scanCost(bytes: number): number {
  return Math.floor(bytes / 10);
}
