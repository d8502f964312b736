import { canonicalJson } from '../../lib/core/json.js';
import type { ResourceDefinition } from '../../lib/resource/define.js';
import { isFromHook, StallError } from '../../lib/resource/errors.js';
import { type Facts, factsOf, type InputReader } from '../../lib/resource/facts.js';
import { instanceOf } from '../../lib/resource/instance.js';
import type { Receipt } from '../../lib/resource/object-schema.js';
import { type Render, renderGraph } from '../../lib/resource/render.js';
import { stateToStore, storedState } from '../../lib/resource/state.js';
import { unknownFieldIn } from '../../lib/resource/unknown-fields.js';
import type { Change } from './change.js';
import { Children, StartOver } from './children.js';
import type { Cluster, Parent, ParentFields } from './cluster.js';
import { Convergence } from './converge.js';
import { cleanUp, ensure } from './external.js';
import { type Failure, hookFailure } from './failures.js';
import type { LiveChild } from './live-child.js';
import { ownershipOf } from './ownership.js';
import { inspect } from './suspended.js';

/** How a pass leaves an instance. */
export interface Outcome {
  readonly suspended: boolean;
  /** Absent if the pass did not get as far. */
  readonly render?: Render;
  readonly failures: readonly Failure[];
  /** The leftovers that the render wants to keep for now. */
  readonly kept: readonly LiveChild[];
  /** When a hook calls for another pass. Otherwise Infinity. */
  readonly againInMs: number;
  /** Whether there is a child that no watch covers. */
  readonly polls?: boolean;
  /** Set if the spec asks for what the definition does not know, so that no hook can be trusted with it. */
  readonly unknownField?: StallError;
}

type Attempt = Omit<Outcome, 'suspended' | 'againInMs'>;

/** One pass over one instance: gather the facts, advance the state, render, and make the children match. */
export class Pass {
  readonly #children: Children;
  #inputs: InputReader = () => undefined;
  #againInMs = Infinity;

  constructor(
    private readonly cluster: Cluster,
    readonly definition: ResourceDefinition,
    /** It is replaced by each `save`. */
    public parent: Parent,
    inventory: readonly Receipt[] = parent.status?.inventory ?? [],
    /** Takes each write as it is made, so it is complete even if the pass then fails. */
    private readonly changes: Change[] = [],
  ) {
    this.#children = new Children(cluster, definition, parent, inventory);
  }

  get inventory(): Receipt[] {
    return [...this.#children.receipts.values()];
  }

  /** The facts as they are now, with the writes so far. */
  facts(): Facts {
    const { definition, parent } = this;
    const children = [...this.#children.live.values()].filter(
      (live) => !live.metadata.deletionTimestamp && ownershipOf(definition, parent, live) !== 'foreign',
    );
    return factsOf(children, this.#inputs, storedState(definition, parent.status?.state));
  }

  /** The live children that the instance controls: those that `render` has, or all of them if there is no render. */
  controlled(render: Render | undefined): LiveChild[] {
    const { live } = this.#children;
    const found = render ? render.children.flatMap(({ id }) => live.get(id) ?? []) : [...live.values()];
    return found.filter((child) => ownershipOf(this.definition, this.parent, child) === 'ours');
  }

  async run(now: number): Promise<Outcome> {
    await this.#children.load();
    this.#inputs = await this.cluster.inputs(this.parent);
    let suspended = false;
    let found: Attempt = { failures: [], kept: [] };
    const failures: Failure[] = [];
    const unknownField = unknownFieldIn(this.definition, this.parent);
    try {
      if (unknownField) throw unknownField;
      if (this.parent.metadata.deletionTimestamp) failures.push(...(await cleanUp(this)));
      else {
        suspended = this.definition.suspended?.(this.parent) ?? false;
        if (!suspended) failures.push(...(await ensure(this)));
        // After a failure outside, the render may lack a state that it needs, and with it some children.
        found = await this.#untilDecided(suspended, now, failures.length === 0);
      }
    } catch (error) {
      if (!isFromHook(error)) throw error;
      failures.push(hookFailure(error));
    }
    failures.push(...found.failures);
    return { ...found, failures, suspended, unknownField, againInMs: this.#againInMs };
  }

  async save(fields: ParentFields): Promise<void> {
    this.parent = await this.cluster.save(this.parent, fields);
  }

  /** Stores a hook's new state at once, because the children that are written next rely on it. */
  async storeState(hook: string, given: unknown): Promise<void> {
    const state = stateToStore(this.definition, hook, given);
    const isStored = (): boolean => canonicalJson(this.parent.status?.state) === canonicalJson(state);
    if (isStored()) return;
    await this.save({ status: { observedGeneration: -1, ...this.parent.status, state } });
    // Which objects an instance reads may follow from its state, even from the part that was stored.
    this.#inputs = await this.cluster.inputs(this.parent);
    const advice = "The API server dropped part of status.state. Apply this operator's CRD.";
    if (!isStored()) throw new StallError('StateNotStored', advice);
  }

  /** A child may turn out to be other than we thought. The render may depend on it, so all is decided again. */
  async #untilDecided(suspended: boolean, now: number, prunes: boolean): Promise<Attempt> {
    for (;;) {
      try {
        return await this.#attempt(suspended, now, prunes);
      } catch (error) {
        if (!(error instanceof StartOver)) throw error;
      }
    }
  }

  async #attempt(suspended: boolean, now: number, prunes: boolean): Promise<Attempt> {
    const { cluster, definition } = this;
    const next = suspended ? undefined : definition.advance?.(instanceOf(this.parent), this.facts(), now);
    this.#againInMs = Math.min(next?.againInMs ?? Infinity, definition.external?.checkEveryMs ?? Infinity);
    if (next) await this.storeState('advance', next.state);
    const render = renderGraph(definition, this.parent, this.facts());
    const [parent, children] = [this.parent, this.#children];
    if (!suspended) {
      const convergence = new Convergence(cluster, definition, parent, children, render, this.changes);
      return { render, ...(await convergence.run(prunes)) };
    }
    const failures = await inspect(cluster, definition, parent, children, render);
    // Children that were left behind in another shard are in no watch of ours.
    const polls = [...children.live.keys()].some((id) => children.wasRead(id));
    return { render, failures, kept: [], polls };
  }
}
