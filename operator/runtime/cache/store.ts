import { isDeepStrictEqual } from 'node:util';
import { type KubeObject, keyOf, LAST_APPLIED } from '../../../lib/core/objects.js';
import { isPlaceholder } from '../../../lib/resource/terms.js';
import type { WatchEvent } from '../../kube/api.js';
import { Lookup } from './lookup.js';

interface StoreOptions<T> {
  /** What to hold of an object, or undefined to hold nothing. */
  keep(live: KubeObject): T | undefined;
  /** The terms by which `find` finds the object. */
  termsOf(object: T): readonly string[];
  onChange(before: T | undefined, after: T | undefined): void;
  /** Unlike `onChange`, it also hears of our own writes. */
  onStored?(before: T | undefined, after: T | undefined): void;
}

const versionOf = (object: KubeObject | undefined): bigint => BigInt(object?.metadata.resourceVersion ?? 0);
const countOf = (object: KubeObject | undefined): number => (object && !isPlaceholder(object) ? 1 : 0);

/** The objects of one kind: what the watch has delivered, overlaid with our own writes until it catches up. */
export class Store<T extends KubeObject> {
  /** Placeholders do not count. */
  size = 0;
  readonly #objects = new Map<string, T>();
  readonly #lookup = new Lookup();
  readonly #beingWritten = new Set<string>();
  readonly #options: StoreOptions<T>;
  #watchedVersion = 0n;

  constructor(options: StoreOptions<T>) {
    this.#options = options;
  }

  values(): Iterable<T> {
    return this.#objects.values();
  }

  get(key: string): T | undefined {
    return this.#objects.get(key);
  }

  find(term: string): T[] {
    return this.#lookup.find(term).flatMap((key) => this.get(key) ?? []);
  }

  /** What the store would hold of `live`. The echo of a write reuses what the write left. */
  prepare(live: KubeObject): T | undefined {
    const held = this.get(keyOf(live));
    const same = held?.metadata.resourceVersion === live.metadata.resourceVersion;
    return same && held?.metadata.uid === live.metadata.uid ? held : this.#keep(live);
  }

  /** Like `prepare`, but it compares all, since after a restore of etcd an old version may name something new. */
  relisted(live: KubeObject): T | undefined {
    const [held, kept] = [this.get(keyOf(live)), this.#keep(live)];
    return held && isDeepStrictEqual(held, kept) ? held : kept;
  }

  /** Whether the watch has delivered something that the list shows has never happened. */
  isAheadOf(listed: readonly T[], listVersion: string): boolean {
    const wentBack = (object: T): boolean => {
      const held = versionOf(this.get(keyOf(object)));
      return !isPlaceholder(object) && versionOf(object) < held && held <= this.#watchedVersion;
    };
    return BigInt(listVersion) < this.#watchedVersion || listed.some(wentBack);
  }

  /** Swaps in a whole list, and reports what differs. A write that overtook the list comes again on the watch. */
  replace(listed: readonly T[], listVersion: string): void {
    const next = new Map(listed.map((object) => [keyOf(object), object]));
    for (const key of new Set([...this.#objects.keys(), ...next.keys()])) this.#update(key, next.get(key));
    this.#watchedVersion = BigInt(listVersion);
  }

  observe({ type, object }: WatchEvent): void {
    this.#watchedVersion = versionOf(object);
    if (type === 'BOOKMARK') return;
    const key = keyOf(object);
    if (this.#watchedVersion < versionOf(this.get(key))) return;
    this.#update(key, type === 'DELETED' ? undefined : this.prepare(object));
  }

  /**
   * Runs one of our own writes and holds its result. The writer knows that result, so its echo on the watch
   * is not reported, whichever arrives first. Anything else that happened to the object meanwhile is.
   */
  async write(key: string, send: () => Promise<KubeObject>): Promise<T> {
    let known = this.get(key);
    this.#beingWritten.add(key);
    try {
      const response = await send();
      known = this.prepare(response);
      if (!known) throw new Error(`The cache does not keep ${key}, so it cannot follow a write to it`);
      // Once the watch has passed this version it knows better: the object may be gone already.
      if (versionOf(response) > this.#watchedVersion) this.#update(key, known);
      return known;
    } finally {
      this.#beingWritten.delete(key);
      if (versionOf(this.get(key)) !== versionOf(known)) this.#options.onChange(known, this.get(key));
    }
  }

  /** Puts what was fetched in a placeholder's place. False if the watch has had later news of the object. */
  fill(placeholder: T, fetched: T | undefined): boolean {
    const isCurrent = this.get(keyOf(placeholder)) === placeholder;
    if (isCurrent) this.#update(keyOf(placeholder), fetched);
    return isCurrent;
  }

  #keep(live: KubeObject): T | undefined {
    const kept = this.#options.keep(live);
    // kubectl's copy would double the object, which is fresh from the server, so nobody else holds it.
    if (kept?.metadata.annotations) Reflect.deleteProperty(kept.metadata.annotations, LAST_APPLIED);
    return kept;
  }

  #update(key: string, after: T | undefined): void {
    const before = this.get(key);
    if (before === after) return;
    if (after) this.#objects.set(key, after);
    else this.#objects.delete(key);
    this.size += countOf(after) - countOf(before);
    const termsOf = (object?: T): readonly string[] => (object ? this.#options.termsOf(object) : []);
    this.#lookup.refile(key, termsOf(before), termsOf(after));
    this.#options.onStored?.(before, after);
    if (!this.#beingWritten.has(key)) this.#options.onChange(before, after);
  }
}
