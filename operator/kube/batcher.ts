/** With fewer requests out than this, answers are too rare to come in batches. */
const BUSY_REQUESTS = 8;
/** A fast server must not be kept waiting, and a pause also delays whatever else arrives, such as an edit. */
const PAUSE = { shareOfLatency: 1 / 3, maxMs: 30 };
const NEVER_NOTIFIED = new Int32Array(new SharedArrayBuffer(4));

/**
 * While many requests are out, stops the process for a moment after an answer, so that the next ones are read together.
 * That saves CPU, since each waking finds the processor's caches cold. An awaited sleep would not stop the reading.
 */
export class Batcher {
  #out = 0;
  #timer?: NodeJS.Timeout;

  constructor(private readonly block = (ms: number): unknown => Atomics.wait(NEVER_NOTIFIED, 0, 0, ms)) {}

  follow<T>(answer: Promise<T>): Promise<T> {
    const sentAt = performance.now();
    this.#out++;
    return answer.finally(() => {
      if (this.#out-- < BUSY_REQUESTS || this.#timer) return;
      const pauseMs = Math.min((performance.now() - sentAt) * PAUSE.shareOfLatency, PAUSE.maxMs);
      // By a timer, so that the requests which follow from this batch are sent first.
      this.#timer = setTimeout(() => {
        this.#timer = undefined;
        this.block(pauseMs);
      });
    });
  }
}
