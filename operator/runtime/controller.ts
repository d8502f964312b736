import { randomUUID } from 'node:crypto';
import { EventEmitter, once, setMaxListeners } from 'node:events';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { ResourceDefinition } from '../../lib/resource/define.js';
import { conditionOf } from '../../lib/resource/health.js';
import { missingKindAdvice } from '../../lib/resource/missing-kind.js';
import { CachedCluster } from './cache/cached-cluster.js';
import { Caches, SharedCaches } from './cache/caches.js';
import { weightOf } from './cache/packing.js';
import type { Parent } from '../reconcile/cluster.js';
import { type Kind, keyOf } from '../../lib/core/objects.js';
import { messageOf, stackOf, UserError } from '../../lib/core/errors.js';
import type { Api } from '../kube/api.js';
import type { ApiError } from '../kube/errors.js';
import type { ControllerStats, Observer, PassReport } from './telemetry/observer.js';
import { delayAfter } from './queue/backoff.js';
import { namespaceOf } from './queue/lane.js';
import { Pacer } from './queue/pacer.js';
import { Tally } from './queue/tally.js';
import { OVERBOOKING, type Priority, type Work, WorkQueue } from './queue/work-queue.js';
import { LostRace } from '../reconcile/failures.js';
import { NOTHING_TO_DO, Reconciler, type Result } from '../reconcile/reconciler.js';

/** The cap is low so that every instance has caught up within a minute of an outage's end. */
const RETRY = { firstMs: 250, maxMs: 30_000 };
/** After so many failures in a row an instance counts as stuck, and takes turns with the others that are. */
const QUICK_RETRIES = 3;
/** A safety net. A settled pass sends no request. */
const RESYNC_MS = 10 * 60_000;
/** More repairs of one instance than this, within one window, come from another controller and not a person. */
const FIGHT = { repairs: 20, windowMs: 30_000 };
/** The pause between repairs while another controller keeps undoing them. */
const FIGHT_PAUSE_MS = 3000;

type Counted = Result & { readonly requests: number };

export interface ControllerOptions {
  readonly api: Api;
  /** Empty or absent for the whole cluster. */
  readonly namespaces?: readonly string[];
  readonly labelSelector?: string;
  readonly concurrency: number;
  readonly log: Logger;
  readonly observer: Observer;
}

/** Watches one resource and its children, and gives each instance that may have changed a pass. */
export class Controller {
  readonly #options: ControllerOptions;
  readonly #queue: WorkQueue;
  readonly #pacer = new Pacer((key) => this.#queue.add(key, 'normal'));
  readonly #shared: SharedCaches;
  readonly #reconciler: Reconciler;
  readonly #events = new EventEmitter();
  readonly #scopes: Caches[] = [];
  readonly #failures = new Map<string, number>();
  readonly #repairs = new Tally(FIGHT.windowMs);

  constructor(
    readonly definition: ResourceDefinition,
    options: ControllerOptions,
  ) {
    this.#options = options;
    const weigh = (key: string): number => weightOf(this.#instance(key));
    this.#queue = new WorkQueue(options.concurrency, () => options.observer.queued(), weigh);
    const enqueue = (key: string, priority: Priority): void => this.#queue.add(key, priority);
    const onAttempt = (): unknown => this.#events.emit('attempt');
    const shared = (this.#shared = new SharedCaches(definition));
    this.#reconciler = new Reconciler(definition);
    const { namespaces = [] } = options;
    for (const namespace of namespaces.length > 0 && !definition.clusterScoped ? namespaces : [undefined]) {
      this.#scopes.push(new Caches(definition, { ...options, namespace, enqueue, shared, onAttempt }));
    }
  }

  /** Keeps the caches filled until aborted. */
  async watch(signal: AbortSignal): Promise<void> {
    setMaxListeners(0, signal);
    const reflectors = this.#scopes.flatMap(({ all, lookout }) => [...all, ...lookout.watches.values()]);
    await Promise.all(reflectors.map((reflector) => reflector.run(signal)));
  }

  /** Resolves once each namespace is cached or has proved unreadable. Rejects if every one is denied to us. */
  async synced(): Promise<void> {
    const isSettled = ({ isUsable, parents }: Caches): boolean => isUsable || parents.problem !== undefined;
    while (!this.#scopes.every(isSettled) || this.refusals().length > 0) {
      const denied = this.#scopes.map(({ blind }) => blind.find(({ denial }) => denial));
      const [first] = denied;
      if (first?.denial && denied.every(Boolean))
        throw new UserError(denialAdvice(first.denial, this.definition, first.kind));
      await once(this.#events, 'attempt');
    }
  }

  /** Runs passes. When aborted, it resolves as soon as the running ones have ended. */
  async work(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    signal.addEventListener('abort', () => this.#queue.close());
    const resync = setInterval(() => {
      for (const key of [...this.instances()].map(keyOf))
        if (!this.#pacer.has(key)) this.#queue.add(key, 'normal');
    }, RESYNC_MS);
    const workers = Array.from({ length: this.#options.concurrency * OVERBOOKING }, () => this.#worker());
    await Promise.all(workers).finally(() => clearInterval(resync));
  }

  stats(): ControllerStats {
    return {
      queueDepth: this.#queue.depth,
      runningMs: this.#queue.runningMs,
      cachedObjects: this.#scopes.flatMap(({ all }) => all).reduce((sum, { store }) => sum + store.size, 0),
      unreadable: [...this.#shared.byNamespace].flatMap(([namespace = '', { blind }]) =>
        blind.map(({ kind: { kind } }) => ({ namespace, kind })),
      ),
    };
  }

  /** Why the watches fail, unless some namespace can still be served. */
  refusals(): string[] {
    if (this.#scopes.some(({ blind }) => blind.length === 0)) return [];
    return this.#scopes.flatMap(({ blind }) => blind.map(({ problem }) => messageOf(problem)));
  }

  *instances(): Iterable<Parent> {
    for (const { parents } of this.#scopes) yield* parents.store.values();
  }

  #instance(key: string): Parent | undefined {
    return this.#shared.of(namespaceOf(key))?.parents.store.get(key);
  }

  async #worker(): Promise<void> {
    for (let work = await this.#queue.take(); work; work = await this.#queue.take()) {
      const caches = this.#shared.of(namespaceOf(work.key));
      let restMs = 0;
      if (caches?.isUsable) restMs = await this.#pass(work, caches);
      else caches?.putOff(work.key);
      // A settled pass never waits for I/O, and thousands in a row would starve the watches and the Lease.
      await yieldToEventLoop();
      this.#queue.done(work.key, restMs);
    }
  }

  /** Gives how long the instance must rest afterwards. */
  async #pass({ key, waitedMs, hasNews }: Work, caches: Caches): Promise<number> {
    const started = performance.now();
    const instance = this.#instance(key);
    caches.lookout.forget(key);
    const result = instance
      ? await this.#reconcile(instance, caches, hasNews)
      : { ...NOTHING_TO_DO, requests: 0 };

    const { changes, stalled } = result;
    const repaired = changes.some(({ action }) => action === 'repaired' || action === 'adopted');
    const repairs = repaired ? this.#repairs.add(key) : 0;
    if (instance) this.#log(instance, result, repairs === FIGHT.repairs + 1);
    const tookMs = performance.now() - started;
    const report = { instance, result: this.#schedule(key, result), waitedMs, tookMs, changes, stalled };
    this.#options.observer.passed(report);
    return repairs > FIGHT.repairs ? FIGHT_PAUSE_MS : 0;
  }

  async #reconcile(instance: Parent, caches: Caches, hasNews: boolean): Promise<Counted> {
    let requests = 0;
    const api: Api = {
      request: (request) => (requests++, this.#options.api.request(request)),
      watch: (request, onEvent) => this.#options.api.watch(request, onEvent),
    };
    const cluster = new CachedCluster(api, this.definition, caches, this.#shared, instance);
    const hasBacklog = this.#queue.hasBacklog(namespaceOf(keyOf(instance)));
    const result = await this.#reconciler.reconcile(api, cluster, instance, { hasBacklog, hasNews });
    if (result.pollInMs < Infinity)
      for (const kind of cluster.strangers) caches.lookout.watches.get(kind)?.want();
    return { ...result, requests };
  }

  #schedule(key: string, { error, againInMs, pollInMs, requests }: Counted): PassReport['result'] {
    if (againInMs < Infinity) this.#queue.addAfter(key, Math.min(Math.max(againInMs, 0), RESYNC_MS));
    const instance = this.#instance(key);
    const isStalled = instance !== undefined && conditionOf(instance, 'Stalled')?.status === 'True';
    // Even the safety net costs a stalled instance requests, so it takes turns for that too.
    const turnInMs = Math.min(pollInMs, isStalled ? RESYNC_MS : Infinity);
    if (error === undefined) {
      this.#failures.delete(key);
      this.#pacer.passed(key, requests, turnInMs);
      return Math.min(againInMs, pollInMs) < Infinity ? 'requeue_after' : 'success';
    }
    const failures = (this.#failures.get(key) ?? 0) + 1;
    const delayMs = delayAfter(failures, RETRY);
    const isStuck = failures > QUICK_RETRIES || (isStalled && !(error instanceof LostRace));
    this.#failures.set(key, failures);
    this.#pacer.passed(key, requests, isStuck ? Math.min(turnInMs, delayMs) : turnInMs);
    if (!isStuck && delayMs < againInMs) this.#queue.addAfter(key, delayMs);
    return error instanceof LostRace ? 'requeue' : 'error';
  }

  #log({ metadata }: Parent, { changes, error, stalled, thrown }: Result, fighting: boolean): void {
    const { log } = this.#options;
    const { namespace, name } = metadata;
    const pass = { kind: this.definition.kind, namespace, name, reconcileID: randomUUID() };
    if (changes.length > 0) log.info({ ...pass, changes }, 'changed children');
    else log.debug(pass, 'changed no child');
    if (stalled) log.warn({ ...pass, reason: stalled.reason, cause: stalled.message }, 'stalled');
    for (const each of thrown) log.error({ ...pass, stack: stackOf(each) }, 'a hook threw');
    if (fighting) log.warn({ ...pass, changes }, 'something keeps undoing repairs, slowing them down');
    if (error instanceof LostRace) log.debug({ ...pass, error: error.message }, 'lost a race, retrying');
    else if (error !== undefined)
      log.error({ ...pass, error: messageOf(error) }, 'reconcile failed, retrying');
  }
}

function denialAdvice(error: ApiError, definition: ResourceDefinition, kind: Kind): string {
  if (error.code === 401)
    return 'The API server does not accept these credentials. Renew them in the kubeconfig.';
  if (error.code === 403)
    return `${error.message}. Apply the operator's RBAC, or run it as its ServiceAccount.`;
  return missingKindAdvice(definition, kind);
}
