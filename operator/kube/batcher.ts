/** A batch needs this many requests that may soon be answered. An older one is taken to hang, as on a webhook. */
const BUSY = { requests: 8, youngerThanMs: 1000 };
/** A pause follows the latency, so that a fast server is not kept waiting. It is capped, since it also delays edits. */
const PAUSE = { shareOfLatency: 1 / 3, maxMs: 30 };
const NEVER_NOTIFIED = new Int32Array(new SharedArrayBuffer(4));

/**
 * While many requests are out, stops the process for a moment after an answer, so that the next ones are read together.
 * That saves CPU, since each waking finds the processor's caches cold. An awaited sleep would not stop the reading.
 */
export class Batcher {
  readonly #sentAt = new Map<Promise<unknown>, number>();
  #timer?: NodeJS.Timeout;

  constructor(private readonly block = (ms: number): unknown => Atomics.wait(NEVER_NOTIFIED, 0, 0, ms)) {}

  follow<T>(answer: Promise<T>): Promise<T> {
    const sentAt = performance.now();
    this.#sentAt.set(answer, sentAt);
    return answer.finally(() => {
      if (!this.#timer) this.#pauseIfBusy(sentAt, performance.now());
      this.#sentAt.delete(answer);
    });
  }

  #pauseIfBusy(sentAt: number, now: number): void {
    if ([...this.#sentAt.values()].filter((at) => now - at < BUSY.youngerThanMs).length < BUSY.requests)
      return;
    // By a timer, so that the requests which follow from this batch are sent first.
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.block(Math.min((now - sentAt) * PAUSE.shareOfLatency, PAUSE.maxMs));
    });
  }
}
