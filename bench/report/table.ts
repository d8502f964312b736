import type { Spread, Summary } from './report.js';

/** Three significant digits, and all of a larger whole number. */
export function figure(value: number): string {
  if (Number.isNaN(value)) return '–';
  return String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}

function withUnit(value: number, unit: string): string {
  return Number.isNaN(value) ? figure(value) : `${figure(value)}${unit === '×' ? '' : ' '}${unit}`.trimEnd();
}

function cell(spread: Spread | undefined, unit: string): string {
  if (!spread) return '';
  const [min, max] = [spread.min, spread.max].map(figure);
  return withUnit(spread.median, unit) + (min === max ? '' : ` (${min}–${max})`);
}

function table(header: readonly string[], body: readonly string[][]): string {
  const widths = header.map((title, column) =>
    Math.max(3, title.length, ...body.map((row) => row[column]?.length ?? 0)),
  );
  const line = (row: readonly string[]): string =>
    `| ${widths.map((width, column) => (row[column] ?? '').padEnd(width)).join(' | ')} |`;
  return [header, widths.map((width) => '-'.repeat(width)), ...body].map(line).join('\n');
}

/** Each cell is the median, with the least and the greatest value where they differ. */
export function toMarkdown({ title, rows, targets, notes }: Summary): string {
  const columns = [...new Set(rows.flatMap(({ cells }) => Object.keys(cells)))];
  const figures = rows.map(({ label, unit, cells }) => [
    label,
    ...columns.map((column) => cell(cells[column], unit)),
  ]);
  const verdicts = targets.map(({ label, value, atMost, unit, met }) => [
    label,
    withUnit(value, unit),
    withUnit(atMost, unit),
    met === null ? 'not measured' : met ? 'yes' : 'NO',
  ]);
  return [
    `### ${title}`,
    table(['', ...columns], figures),
    verdicts.length > 0 && table(['Target', 'Result', 'At most', 'Met'], verdicts),
    notes.map((note) => `- ${note}`).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
