import type { Logger } from 'pino';
import { controllerOf, type KubeObject, keyOf, sameKind } from '../../../lib/core/objects.js';
import { ClaimIndex } from '../../../lib/resource/claims.js';
import type { OwnedKind, ResourceDefinition } from '../../../lib/resource/define.js';
import { type Input, isOwnKind, looksDifferent, trimInput } from '../../../lib/resource/facts.js';
import { inputsOf } from '../../../lib/resource/released.js';
import {
  inputTerms,
  instanceTerm,
  labelTerms,
  placeholderFor,
  termsOrNone,
} from '../../../lib/resource/terms.js';
import type { Api } from '../../kube/api.js';
import type { Parent } from '../../reconcile/cluster.js';
import { type LiveChild, toLiveChild } from '../../reconcile/live-child.js';
import type { Priority } from '../queue/work-queue.js';
import { Lookout } from './lookout.js';
import { packed } from './packing.js';
import { Reflector, type ReflectorOptions } from './reflector.js';
import { Store } from './store.js';
import { childPriority, parentPriority } from './triggers.js';

/** What the caches of all the watched namespaces have in common, since an input may reach from one into another. */
export class SharedCaches {
  readonly byNamespace = new Map<string | undefined, Caches>();
  readonly claims: ReadonlyMap<Input, ClaimIndex>;

  constructor({ inputs = [] }: ResourceDefinition) {
    this.claims = new Map(
      inputs.filter((input) => input.claims !== undefined).map((input) => [input, new ClaimIndex(input)]),
    );
  }

  /** Undefined for a namespace that is not watched. */
  of(namespace: string | undefined): Caches | undefined {
    return this.byNamespace.get(undefined) ?? this.byNamespace.get(namespace);
  }
}

interface CachesOptions {
  readonly shared: SharedCaches;
  readonly api: Api;
  /** Undefined for the whole cluster. */
  readonly namespace?: string;
  readonly labelSelector?: string;
  readonly log: Logger;
  readonly enqueue: (key: string, priority: Priority) => void;
  /** Called when any cache may have become more or less usable. */
  readonly onAttempt: () => void;
}

/** Watches the instances, their children and their inputs, and queues the instances that a change concerns. */
export class Caches {
  readonly parents: Reflector<Parent>;
  readonly owned: ReadonlyMap<OwnedKind, Reflector<LiveChild>>;
  readonly inputs: ReadonlyMap<Input, Reflector<KubeObject>>;
  readonly all: readonly Reflector<KubeObject>[];
  readonly lookout: Lookout;
  /** The instances whose turn came while the caches were not usable. */
  readonly #putOff = new Set<string>();

  constructor(
    private readonly definition: ResourceDefinition,
    private readonly options: CachesOptions,
  ) {
    options.shared.byNamespace.set(options.namespace, this);
    this.parents = this.#watchParents();
    this.owned = new Map(definition.owns.map((kind) => [kind, this.#watchChildren(kind)]));
    this.inputs = new Map(inputsOf(definition).map((input) => [input, this.#watchInput(input)]));
    this.all = [this.parents, ...this.owned.values(), ...this.inputs.values()];
    const wake = (key: string): void => options.enqueue(key, 'normal');
    this.lookout = new Lookout(definition.owns, { ...options, after: this.parents }, wake);
  }

  /** While some caches are fresh and others are not, a pass could apply a spec that a restore of etcd has undone. */
  get isUsable(): boolean {
    return this.parents.isCurrent && !this.all.some(({ isPending }) => isPending);
  }

  /** The caches that cannot be trusted. An optional kind troubles only those who need it, and does not count. */
  get blind(): Reflector<KubeObject>[] {
    return this.all.filter(({ kind, problem }) => problem && !kind.optional);
  }

  /** Queues the instance again once the caches are usable. */
  putOff(key: string): void {
    this.#putOff.add(key);
  }

  #reflect<T extends KubeObject>(
    store: Store<T>,
    options: Pick<ReflectorOptions, 'kind'> & Partial<ReflectorOptions>,
  ): Reflector<T> {
    const { log, namespace, enqueue } = this.options;
    const onRewound = (brokeAt: number): void => {
      log.warn({ kind: options.kind.kind, namespace }, 'resource versions went backwards, listing again');
      // Another watch's connection may be dead without our knowing.
      const watches = [...this.all, ...this.lookout.watches.values()];
      for (const each of watches) each.distrust(brokeAt, 'etcd was restored');
    };
    const onAttempt = (): void => {
      this.options.onAttempt();
      if (!this.isUsable) return;
      for (const key of this.#putOff) enqueue(key, 'normal');
      this.#putOff.clear();
    };
    // The instances' own cache is made first, and so comes after nothing.
    return new Reflector(store, { ...this.options, after: this.parents, onRewound, onAttempt, ...options });
  }

  #watchParents(): Reflector<Parent> {
    const byName = this.definition.inputs?.filter((input) => input.names !== undefined) ?? [];
    const store = new Store<Parent>({
      keep: ({ metadata: { managedFields, ...metadata }, ...rest }) =>
        packed({ ...rest, metadata } as Parent),
      termsOf: (parent) => [instanceTerm(parent), ...byName.flatMap((input) => termsOrNone(input, parent))],
      onChange: (before, after) => this.#wake([after ?? before], parentPriority(before, after)),
      onStored: (before, after) => {
        for (const input of byName.filter(isOwnKind)) this.#wakeReaders(input, input, before, after);
        for (const index of this.options.shared.claims.values())
          this.#wake(index.update(before, after), 'normal');
      },
    });
    return this.#reflect(store, { kind: this.definition });
  }

  #watchChildren(kind: OwnedKind): Reflector<LiveChild> {
    const { instanceLabel, manager } = this.definition;
    const termsOf = (child: KubeObject): string[] => labelTerms(this.definition, child);
    const store = new Store<LiveChild>({
      keep: (live) => toLiveChild(live, kind, manager),
      termsOf,
      onChange: (before, after) => {
        // The label or the owner may be what was edited, so both count, before and after the change.
        const versions = [before, after].filter((child) => child !== undefined);
        const parents = versions.flatMap((child) => [...this.#readers(termsOf(child)), this.#ownerOf(child)]);
        this.#wake(parents, childPriority(before, after));
      },
    });
    const labelSelector = [instanceLabel, this.options.labelSelector].filter(Boolean).join();
    const onTrustChange = (): void => this.#wakeAll();
    return this.#reflect(store, { kind, labelSelector, onTrustChange });
  }

  #watchInput(input: Input): Reflector<KubeObject> {
    const { instanceLabel } = this.definition;
    // Pods and other inputs lack the shard label, so a shard's watch brings those of every shard.
    const isShard = this.options.labelSelector !== undefined;
    const store = new Store({
      keep: (live) => {
        const kept = trimInput(input, live);
        const isUnread = kept && isShard && this.#readersOf(input, [kept]).length === 0;
        return isUnread ? placeholderFor(kept, instanceLabel) : kept;
      },
      termsOf: (object) => inputTerms(input, this.definition, object),
      // The store's objects are trimmed already.
      onChange: (before, after) => this.#wakeReaders(input, {}, before, after),
    });
    return this.#reflect(store, {
      kind: input,
      onDemand: input.neededBy !== undefined,
      namespace: input.clusterScoped ? undefined : this.options.namespace,
      labelSelector: input.names ? undefined : instanceLabel,
      onTrustChange: () => this.#wakeAll(input),
    });
  }

  /** The caches of the instances that may read an object which is cached here. */
  #reaching(input?: Input): Caches[] {
    return input?.namespace ? [...this.options.shared.byNamespace.values()] : [this];
  }

  #readersOf(input: Input, versions: readonly (KubeObject | undefined)[]): Parent[] {
    const terms = versions.flatMap((each) => (each ? inputTerms(input, this.definition, each) : []));
    return this.#reaching(input).flatMap((caches) => caches.#readers(terms));
  }

  #wakeReaders(input: Input, view: Pick<Input, 'trim'>, ...versions: (KubeObject | undefined)[]): void {
    const readers = this.#readersOf(input, versions);
    if (readers.length > 0 && looksDifferent(view, ...versions)) this.#wake(readers, 'normal');
  }

  #readers(terms: readonly string[]): Parent[] {
    return [...new Set(terms)].flatMap((term) => this.parents.store.find(term));
  }

  #ownerOf(child: KubeObject): Parent | undefined {
    const owner = controllerOf(child);
    if (!owner || !sameKind(owner, this.definition)) return undefined;
    const namespace = this.definition.clusterScoped ? undefined : child.metadata.namespace;
    return this.parents.store.get(keyOf({ metadata: { namespace, name: owner.name } }));
  }

  /** When a cache can no longer be trusted, or can be again, every answer that it gave may change with no event. */
  #wakeAll(input?: Input): void {
    const all = this.#reaching(input).flatMap(({ parents }) => [...parents.store.values()]);
    this.#wake(input ? all.filter((parent) => termsOrNone(input, parent).length > 0) : all, 'normal');
  }

  #wake(parents: readonly (KubeObject | undefined)[], priority: Priority): void {
    for (const parent of new Set(parents)) if (parent) this.options.enqueue(keyOf(parent), priority);
  }
}
