import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { delayAfter } from './backoff.js';
import { Tally } from './tally.js';
import { WorkQueue } from './work-queue.js';

let queue: WorkQueue;
beforeEach(() => {
  jest.useFakeTimers();
  queue = new WorkQueue(8, () => {});
});
afterEach(() => void jest.useRealTimers());

async function drain() {
  const keys = [];
  while (queue.depth > 0) {
    const { key } = (await queue.take())!;
    keys.push(key);
    queue.done(key);
  }
  return keys;
}

test('a key waits once, however often it is added', async () => {
  for (const key of ['n/a', 'n/b', 'n/a']) queue.add(key, 'normal');
  expect(await drain()).toEqual(['n/a', 'n/b']);
});

test('a key is never out twice, and one added meanwhile runs again afterwards', async () => {
  queue.add('n/a', 'normal');
  await queue.take();
  queue.add('n/a', 'normal');
  queue.add('n/a', 'urgent');
  const taken = jest.fn();
  void queue.take().then(taken);
  await jest.advanceTimersByTimeAsync(40);
  expect(taken).not.toHaveBeenCalled();
  queue.done('n/a');
  await jest.advanceTimersByTimeAsync(0);
  expect(taken).toHaveBeenCalledWith({ key: 'n/a', waitedMs: 40, hasNews: true });
});

test('urgent work overtakes, also for a key that was already waiting', async () => {
  for (const key of ['n/a', 'n/b', 'n/c']) queue.add(key, 'normal');
  queue.add('n/c', 'urgent');
  queue.add('n/c', 'normal');
  expect(await drain()).toEqual(['n/c', 'n/a', 'n/b']);
});

test('a flood of urgent work does not starve the rest', async () => {
  queue.add('n/patient', 'normal');
  for (let index = 0; index < 100; index++) queue.add(`n/${index}`, 'urgent');
  expect((await drain()).indexOf('n/patient')).toBe(7);
});

test('namespaces take turns', async () => {
  for (const key of ['busy/1', 'busy/2', 'busy/3', 'calm/1']) queue.add(key, 'normal');
  expect(await drain()).toEqual(['busy/1', 'calm/1', 'busy/2', 'busy/3']);
});

test.each(['normal', 'urgent'] as const)(
  'a free worker goes to the namespace that holds the fewest, in the %s lane',
  async (priority) => {
    const take = async () => (await queue.take())!.key;
    for (let index = 0; index < 6; index++) queue.add(`busy/${index}`, priority);
    for (let index = 0; index < 3; index++) await take();
    for (let index = 0; index < 6; index++) queue.add(`calm/${index}`, priority);

    const keys = await Promise.all(Array.from({ length: 5 }, take));

    expect(keys).toEqual(['calm/0', 'calm/1', 'calm/2', 'busy/3', 'calm/3']);
  },
);

test.each([
  ['busy/edited', 'urgent'],
  ['calm/new', 'normal'],
] as const)('a busy namespace leaves half of the workers free for %s', async (key, priority) => {
  const busy = Array.from({ length: 8 }, (_, index) => `busy/${index}`);
  for (const each of busy) queue.add(each, 'normal');
  const taken = Promise.all(busy.map(() => queue.take()));
  queue.add(key, priority);
  expect([queue.hasBacklog('busy'), queue.hasBacklog('calm')]).toEqual([true, false]);
  queue.close();
  expect((await taken).flatMap((work) => work?.key ?? [])).toEqual([...busy.slice(0, 4), key]);
});

test('when every worker hangs, a namespace that has none gets one, and the others get no more', async () => {
  for (let index = 0; index < 20; index++) queue.add(`slow/${index}`, 'urgent');
  const taken: string[] = [];
  for (let worker = 0; worker < 20; worker++) void queue.take().then((work) => taken.push(work!.key));
  queue.add('calm/new', 'normal');
  await jest.advanceTimersByTimeAsync(900);
  expect(taken).toHaveLength(8);
  await jest.advanceTimersByTimeAsync(5000);
  expect(taken.slice(8)).toEqual(['calm/new']);
});

test('a heavy key counts for several workers', async () => {
  queue = new WorkQueue(
    8,
    () => {},
    () => 4,
  );
  for (const key of ['a/1', 'b/1', 'c/1']) queue.add(key, 'urgent');
  const taken = Promise.all([1, 2, 3].map(() => queue.take()));
  queue.close();
  expect((await taken).map((work) => work?.key)).toEqual(['a/1', 'b/1', undefined]);
});

test('a single worker is not kept free', async () => {
  queue = new WorkQueue(1, () => {});
  for (const key of ['n/a', 'n/b']) queue.add(key, 'normal');
  expect(await drain()).toEqual(['n/a', 'n/b']);
});

test('a resting key waits out its rest, even when it is urgent', async () => {
  queue.add('n/a', 'normal');
  await queue.take();
  queue.done('n/a', 3000);
  queue.add('n/a', 'urgent');
  const taken = queue.take();
  await jest.advanceTimersByTimeAsync(3000);
  expect(await taken).toEqual({ key: 'n/a', waitedMs: 3000, hasNews: true });
});

test('a later delay replaces an earlier one', async () => {
  for (const delay of [500, 100]) queue.addAfter('n/a', delay);
  jest.advanceTimersByTime(99);
  expect(queue.depth).toBe(0);
  jest.advanceTimersByTime(1);
  expect(await drain()).toEqual(['n/a']);
  expect(jest.getTimerCount()).toBe(0);
});

test.each([
  ['while its pass runs', true],
  ['during the delay', true],
  ['after the delay', true],
  ['never', false],
])('a delayed key that is also added %s has news: %s', async (when, hasNews) => {
  const addIf = (moment: string) => when === moment && queue.add('n/a', 'normal');
  queue.add('n/a', 'normal');
  await queue.take();
  addIf('while its pass runs');
  queue.addAfter('n/a', 10);
  queue.done('n/a');
  addIf('during the delay');
  jest.advanceTimersByTime(10);
  addIf('after the delay');
  expect(await queue.take()).toMatchObject({ key: 'n/a', hasNews });
});

test('a pass cancels the delay that was set before it', async () => {
  queue.addAfter('n/a', 500);
  queue.add('n/a', 'normal');
  await drain();
  expect(jest.getTimerCount()).toBe(0);
});

test('closing releases idle workers, hands out nothing more and leaves no timer', async () => {
  const idle = queue.take();
  queue.addAfter('n/a', 500);
  queue.close();
  queue.add('n/b', 'urgent');
  queue.addAfter('n/c', 500);
  expect([await idle, await queue.take(), jest.getTimerCount()]).toEqual([undefined, undefined, 0]);
});

test('backoff doubles up to its cap, and jitter only shortens it', () => {
  const backoff = { firstMs: 250, maxMs: 30_000 };
  expect([1, 2, 3, 8, 5000].map((failures) => delayAfter(failures, backoff, 0))).toEqual([
    250, 500, 1000, 30_000, 30_000,
  ]);
  expect(delayAfter(3, backoff, 1)).toBe(750);
});

test('a tally counts each key alone, and starts again with each window', () => {
  const tally = new Tally(30_000);
  expect([0, 1, 2].map((nowMs) => tally.add('n/a', nowMs))).toEqual([1, 2, 3]);
  expect(tally.add('n/b', 3)).toBe(1);
  expect(tally.add('n/a', 31_000)).toBe(1);
});
