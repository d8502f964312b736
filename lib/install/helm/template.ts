import { isRecord } from '../../core/json.js';
import { toYaml } from '../../core/yaml.js';

// Characters that Unicode sets aside for a program's own use mark a placeholder within a string.
const EDGE = '\ufdd0';
const DIVIDER = '\ufdd1';
const SLOT = /helm-template-slot-(\d+)/g;

/**
 * Stands for a template expression, as a whole value or as a part of a string. `block`, such as `if X` or
 * `range X`, encloses the line that the value ends up on.
 */
export function placeholder<T = string>(expression: string, block = ''): T {
  return `${EDGE}${expression}${DIVIDER}${block}${EDGE}` as T;
}

interface Slot {
  readonly expression: string;
  readonly block?: string;
}

function slotOf(text: string): Slot {
  const pieces = text.split(EDGE).map((piece, index): Slot | undefined => {
    if (index % 2 === 0) return piece ? { expression: JSON.stringify(piece) } : undefined;
    const [expression = '', block] = piece.split(DIVIDER);
    return { expression: expression.includes(' ') ? `(${expression})` : expression, block };
  });
  const parts = pieces.filter((piece) => piece !== undefined);
  const joined = parts.map(({ expression }) => expression).join(' ');
  return {
    expression: parts.length > 1 ? `(print ${joined})` : joined,
    block: parts.find(({ block }) => block)?.block,
  };
}

/**
 * YAML documents as a Helm template. Each value is written as JSON, which needs no indentation and keeps text
 * as text. `encloses` is a block around the whole template, and is not repeated around single lines.
 */
export function toTemplate(documents: readonly unknown[], encloses?: string): string {
  const slots: Slot[] = [];
  const reserve = (text: string): string =>
    text.includes(EDGE) ? `helm-template-slot-${slots.push(slotOf(text)) - 1}` : text;
  const withSlots = (value: unknown): unknown => {
    if (typeof value === 'string') return reserve(value);
    if (Array.isArray(value)) return value.map(withSlots);
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [reserve(key), withSlots(field)]));
  };
  const fill = (line: string): string => {
    let block: string | undefined;
    const filled = line.replace(SLOT, (_, index: string) => {
      const slot = slots[Number(index)] as Slot;
      block ||= slot.block;
      return `{{ toJson ${slot.expression} }}`;
    });
    return block && block !== encloses ? enclose(block, filled) : filled;
  };

  const text = toYaml(documents.map(withSlots)).replaceAll('{{', '{{ "{{" }}');
  const body = text.slice(0, -1).split('\n').map(fill).join('\n');
  return `${encloses ? enclose(encloses, `---\n${body}`) : body}\n`;
}

function enclose(block: string, text: string): string {
  const indent = ' '.repeat(text.search(/\S/));
  return `${indent}{{- ${block} }}\n${text}\n${indent}{{- end }}`;
}
