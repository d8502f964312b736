import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { Batcher } from './batcher.js';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

/** The pauses that follow when `answered` of `out` requests get their answers after `latencyMs`, and the rest hang. */
async function pausesAfter(out: number, answered: number, latencyMs: number) {
  const pauses: number[] = [];
  const batcher = new Batcher((ms) => pauses.push(ms));
  for (let index = 0; index < out; index++) {
    void batcher.follow(new Promise((resolve) => index < answered && setTimeout(resolve, latencyMs)));
  }
  await jest.advanceTimersByTimeAsync(60_000);
  return pauses;
}

test.each([
  ['a few requests cause no pause', 7, 7, 60, []],
  ['answers that come together cause one pause', 16, 16, 60, [20]],
  ['a fast server gets a short pause', 16, 1, 3, [1]],
  ['a slow server gets no more than the longest', 16, 1, 900, [30]],
  ['an answer beside requests that hang causes none', 16, 1, 5000, []],
  ['requests that only hang cause none', 16, 0, 60, []],
])('%s', async (_, out, answered, latencyMs, expected) => {
  expect(await pausesAfter(out, answered, latencyMs)).toEqual(expected);
});

test('a failure reaches the caller, and no longer counts as out', async () => {
  const block = jest.fn();
  const batcher = new Batcher(block);
  for (let index = 0; index < 20; index++) {
    await expect(batcher.follow(Promise.reject(new Error('refused')))).rejects.toThrow('refused');
  }
  expect(await batcher.follow(Promise.resolve('answer'))).toBe('answer');
  await jest.advanceTimersByTimeAsync(1000);
  expect(block).not.toHaveBeenCalled();
});
