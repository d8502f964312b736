import { Lane, namespaceOf } from './lane.js';

/** `urgent` is for what a person is waiting for: an edit, or a repair. */
export type Priority = 'urgent' | 'normal';

export interface Work {
  readonly key: string;
  readonly waitedMs: number;
  /** False if nothing added the key but the delay that its last pass set. */
  readonly hasNews: boolean;
}

/** Every so many turns the normal lane goes first, so that a flood of urgent work cannot starve it. */
const NORMAL_TURN = 8;
/** A pass that has run for this long is taken to hang, as on an admission webhook, and to need no CPU. */
const HANGS_AFTER_MS = 1000;
/** With the passes that hang, so many times as many may be out as there are workers. */
export const OVERBOOKING = 4;

/**
 * Keys waiting for a pass. A key waits at most once, however often it is added, and is never out with two
 * workers: added while it is out, it waits until `done`.
 */
export class WorkQueue {
  readonly #lanes = { urgent: new Lane(), normal: new Lane() };
  readonly #waiting = new Map<string, { priority: Priority; hasNews: boolean; readonly since: number }>();
  readonly #out = new Map<string, Readonly<{ namespace: string; weight: number; since: number }>>();
  readonly #resting = new Set<string>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #idle: ((work: Work | undefined) => void)[] = [];
  #recheck?: NodeJS.Timeout;
  #turn = 0;
  #closed = false;

  constructor(
    private readonly workers: number,
    private readonly onQueued: () => void,
    /** For how many workers a key counts while it is out. */
    private readonly weightOf: (key: string) => number = () => 1,
  ) {}

  get depth(): number {
    return this.#waiting.size;
  }

  /** For how long each key has been out. */
  get runningMs(): number[] {
    return [...this.#out.values()].map(({ since }) => performance.now() - since);
  }

  /** Whether keys of this namespace wait in the normal lane. */
  hasBacklog(namespace: string): boolean {
    return this.#lanes.normal.has(namespace);
  }

  add(key: string, priority: Priority, hasNews = true): void {
    const waiting = this.#waiting.get(key);
    if (waiting) waiting.hasNews ||= hasNews;
    if (!waiting) {
      this.#waiting.set(key, { priority, hasNews, since: performance.now() });
      this.onQueued();
    } else if (priority === 'urgent' && waiting.priority === 'normal') {
      waiting.priority = priority;
      this.#lanes.normal.remove(key);
    } else return;
    this.#offer(key);
  }

  /** Any pass in between cancels the delay, since that pass sets its own. */
  addAfter(key: string, delayMs: number): void {
    this.#cancelTimer(key);
    const add = (): void => this.add(key, 'normal', false);
    if (!this.#closed) this.#timers.set(key, setTimeout(add, delayMs));
  }

  /** The next key, or undefined once the queue is closed. */
  take(): Promise<Work | undefined> {
    const work = this.#next();
    return work || this.#closed ? Promise.resolve(work) : new Promise((resolve) => this.#idle.push(resolve));
  }

  /** With `restMs`, the key does not come out again before then, whatever is added. */
  done(key: string, restMs = 0): void {
    this.#out.delete(key);
    if (restMs === 0) return this.#offer(key);
    this.#resting.add(key);
    this.#handOut();
    setTimeout(() => {
      this.#resting.delete(key);
      this.#offer(key);
    }, restMs).unref();
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#recheck);
    for (const key of this.#timers.keys()) this.#cancelTimer(key);
    for (const resolve of this.#idle.splice(0)) resolve(undefined);
  }

  #offer(key: string): void {
    const waiting = this.#waiting.get(key);
    if (waiting && !this.#out.has(key) && !this.#resting.has(key)) this.#lanes[waiting.priority].push(key);
    this.#handOut();
  }

  #handOut(): void {
    for (let work; this.#idle.length > 0 && (work = this.#next());) this.#idle.pop()?.(work);
  }

  #next(): Work | undefined {
    const key = this.#closed || this.#waiting.size === 0 ? undefined : this.#choose();
    const waiting = key && this.#waiting.get(key);
    if (!waiting) return undefined;
    const since = performance.now();
    this.#turn++;
    this.#waiting.delete(key);
    this.#cancelTimer(key);
    this.#out.set(key, { namespace: namespaceOf(key), weight: this.weightOf(key), since });
    return { key, waitedMs: since - waiting.since, hasNews: waiting.hasNews };
  }

  /**
   * One namespace's normal work leaves half of the workers free, so that an edit or a neighbour starts at once.
   * When all are taken, a namespace that has none may still have one in place of a pass that hangs.
   */
  #choose(): string | undefined {
    const held = new Map<string, number>();
    const hangsBefore = performance.now() - HANGS_AFTER_MS;
    let [all, active] = [0, 0];
    for (const { namespace, weight, since } of this.#out.values()) {
      held.set(namespace, (held.get(namespace) ?? 0) + weight);
      all += weight;
      if (since > hangsBefore) active += weight;
    }
    if (active >= this.workers || all >= this.workers * OVERBOOKING) return this.#recheckSoon();
    const isFull = all >= this.workers;
    const workersOf = (namespace: string): number => held.get(namespace) ?? 0;
    const urgent = (): string | undefined => this.#lanes.urgent.shift(workersOf, isFull ? 1 : Infinity);
    const normal = (): string | undefined =>
      this.#lanes.normal.shift(workersOf, isFull ? 1 : this.workers / 2);
    return this.#turn % NORMAL_TURN === NORMAL_TURN - 1 ? (normal() ?? urgent()) : (urgent() ?? normal());
  }

  /** No event tells when a pass has begun to hang. */
  #recheckSoon(): undefined {
    this.#recheck ??= setTimeout(() => {
      this.#recheck = undefined;
      this.#handOut();
    }, HANGS_AFTER_MS / 4);
  }

  #cancelTimer(key: string): void {
    clearTimeout(this.#timers.get(key));
    this.#timers.delete(key);
  }
}
