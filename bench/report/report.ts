import { median } from './statistics.js';

export interface Row {
  readonly label: string;
  readonly unit: string;
  /** By column, a value for each round. */
  readonly samples: Readonly<Record<string, readonly number[]>>;
}

export interface Target {
  readonly label: string;
  /** NaN if what it needs was not measured. */
  readonly value: number;
  readonly atMost: number;
  readonly unit: string;
}

export interface Report {
  readonly title: string;
  readonly rows: readonly Row[];
  readonly targets: readonly Target[];
  readonly notes?: readonly string[];
}

export interface Spread {
  readonly median: number;
  readonly min: number;
  readonly max: number;
  readonly samples: readonly number[];
}

export interface Summary {
  readonly title: string;
  readonly rows: readonly (Omit<Row, 'samples'> & { readonly cells: Readonly<Record<string, Spread>> })[];
  readonly targets: readonly (Target & { readonly met: boolean | null })[];
  readonly notes: readonly string[];
}

function mapValues<A, B>(record: Readonly<Record<string, A>>, change: (value: A) => B): Record<string, B> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

/** Gives a function that makes a row from one figure of each column's runs. */
export function rowsOf<Run>(
  columns: Readonly<Record<string, readonly Run[]>>,
): (label: string, unit: string, pick: (run: Run) => number) => Row {
  return (label, unit, pick) => ({ label, unit, samples: mapValues(columns, (runs) => runs.map(pick)) });
}

export function atMost(limit: number, { label, unit, samples }: Row, column: string): Target {
  return { label: `${label}, ${column}`, value: median(samples[column] ?? []), atMost: limit, unit };
}

export function ratioAtMost(limit: number, { label, samples }: Row, column: string, base: string): Target {
  const value = median(samples[column] ?? []) / median(samples[base] ?? []);
  return { label: `${label}, ${column} ÷ ${base}`, value, atMost: limit, unit: '×' };
}

function spreadOf(samples: readonly number[]): Spread {
  return { median: median(samples), min: Math.min(...samples), max: Math.max(...samples), samples };
}

export function summarize({ title, rows, targets, notes = [] }: Report): Summary {
  return {
    title,
    rows: rows.map(({ samples, ...row }) => ({ ...row, cells: mapValues(samples, spreadOf) })),
    targets: targets.map((target) => ({
      ...target,
      met: Number.isNaN(target.value) ? null : target.value <= target.atMost,
    })),
    notes,
  };
}
