import { setTimeout as sleep } from 'node:timers/promises';

interface EventuallyOptions {
  /** @default 60 s */
  readonly timeoutMs?: number;
  /** @default 100 ms at first, and up to 500 ms as the wait goes on */
  readonly intervalMs?: number;
  readonly signal?: AbortSignal;
}

/** Calls `check` until it neither throws nor returns false, and gives its result. On timeout, throws its last error. */
export async function eventually<T>(
  check: () => T | Promise<T>,
  { timeoutMs = 60_000, intervalMs, signal }: EventuallyOptions = {},
): Promise<T> {
  const started = performance.now();
  for (;;) {
    signal?.throwIfAborted();
    try {
      const result = await check();
      if (result === false) throw new Error(`Still false after ${timeoutMs} ms: ${check.toString()}`);
      return result;
    } catch (error) {
      if (performance.now() - started > timeoutMs) throw error;
    }
    // Many tests wait at once, and on a busy machine their polling would take the CPU from what they wait for.
    await sleep(intervalMs ?? Math.min(100 + (performance.now() - started) / 8, 500));
  }
}
