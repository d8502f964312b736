import { setTimeout as sleep } from 'node:timers/promises';

export interface EventuallyOptions {
  /** @default 60 s */
  readonly timeoutMs?: number;
  /** @default 100 ms */
  readonly intervalMs?: number;
  readonly signal?: AbortSignal;
}

/** Calls `check` until it neither throws nor returns false, and gives its result. On timeout, throws its last error. */
export async function eventually<T>(
  check: () => T | Promise<T>,
  { timeoutMs = 60_000, intervalMs = 100, signal }: EventuallyOptions = {},
): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    signal?.throwIfAborted();
    try {
      const result = await check();
      if (result === false) throw new Error(`Still false after ${timeoutMs} ms: ${check.toString()}`);
      return result;
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
    await sleep(intervalMs);
  }
}
