const ascending = (values: readonly number[]): number[] => [...values].sort((a, b) => a - b);

/** NaN if there are no values. */
export function median(values: readonly number[]): number {
  const sorted = ascending(values);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** By nearest rank, so it is always a value that was seen. With fewer than 100 values, p99 is the worst. */
export function percentile(values: readonly number[], percent: number): number {
  return ascending(values)[Math.ceil((values.length * percent) / 100) - 1] ?? NaN;
}

/** The median of the last quarter of a series over that of the second quarter. The first is warm-up. */
export function growth(series: readonly number[]): number {
  const quarter = Math.floor(series.length / 4);
  return median(series.slice(series.length - quarter)) / median(series.slice(quarter, 2 * quarter));
}
