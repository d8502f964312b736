import { expect, test } from '@jest/globals';
import { growth, median, percentile } from './statistics.js';

test('the median orders by value, and averages the middle two', () => {
  expect(median([100, 9, 20])).toBe(20);
  expect(median([4, 1, 2, 3])).toBe(2.5);
});

test('a percentile is a value that was seen, and p99 of few is the worst', () => {
  const values = Array.from({ length: 200 }, (_, index) => 200 - index);
  expect(percentile(values, 99)).toBe(198);
  expect(percentile([5, 70, 8], 99)).toBe(70);
});

test('no values give no figure', () => {
  expect([median([]), percentile([], 99), growth([1, 2])]).toEqual([NaN, NaN, NaN]);
});

test('growth ignores warm-up and shows a leak', () => {
  expect(growth([1, 5, 10, 10, 10, 10, 10, 10])).toBe(1);
  expect(growth([10, 10, 10, 10, 12, 13, 14, 16])).toBe(1.5);
});
