import type { OwnedKind, ResourceDefinition } from '../../lib/resource/define.js';
import { conditionOf, failed, progressing } from '../../lib/resource/health.js';
import { labelValue } from '../../lib/resource/names.js';
import type { Receipt } from '../../lib/resource/object-schema.js';
import { childId, sameKind } from '../../lib/resource/objects.js';
import type { RenderedChild } from '../../lib/resource/render.js';
import type { Caches, Parent } from '../cache/caches.js';
import { keyOf } from '../cache/store.js';
import type { Api } from '../kube/api.js';
import { hasCode } from '../kube/errors.js';
import type { Change } from '../observer.js';
import { ChildWriter } from './child-writer.js';
import { type Failure, failureOf, isStale, LostRace } from './failures.js';
import { type LiveChild, toLiveChild } from './live-child.js';
import { ownershipOf } from './ownership.js';
import { planChild, receiptFor, type Step } from './plan.js';
import { type Candidate, leftovers } from './prune.js';
import { deleteRequest, getOrUndefined } from './requests.js';

/** Enough for a lost race and an overwrite or two. After that the pass starts afresh. */
const MAX_ATTEMPTS = 5;

/** One pass over one instance's children: it brings them in line with the render, and records what came of it. */
export class Children {
  readonly changes: Change[] = [];
  readonly failures: Failure[] = [];
  readonly #receipts: Map<string, Receipt>;
  readonly #inPlace = new Map<string, LiveChild>();
  #parentConfirmed = false;

  constructor(
    private readonly api: Api,
    private readonly definition: ResourceDefinition,
    private readonly caches: Caches,
    private readonly parent: Parent,
  ) {
    this.#receipts = new Map(
      parent.status?.inventory?.map((receipt) => [childId(receipt, receipt.name), receipt]),
    );
  }

  get inventory(): Receipt[] {
    return [...this.#receipts.values()];
  }

  /** Those of the rendered children that exist and are ours, whether or not they are up to date. */
  live(rendered: readonly RenderedChild[]): LiveChild[] {
    return rendered
      .flatMap((child) => this.#inPlace.get(child.id) ?? this.#cached(child) ?? [])
      .filter((live) => ownershipOf(this.definition, this.parent, live) === 'ours');
  }

  /** The cached objects that carry the instance's label. */
  labelled(): Candidate[] {
    const { namespace, name } = this.parent.metadata;
    return [...this.caches.owned].flatMap(([kind, { store }]) =>
      store.ofInstance(namespace, labelValue(name)).map((live) => ({ kind, live })),
    );
  }

  /** Whether `converge` would have nothing to apply, as far as the cache can tell. */
  match(rendered: readonly RenderedChild[]): boolean {
    return rendered.every((child) => this.#plan(child, this.#cached(child)).do === 'nothing');
  }

  async converge(rendered: readonly RenderedChild[]): Promise<void> {
    // A refusal stops the whole pass, so it must be known before the first write.
    for (const child of rendered) {
      const step = child.kind.refuses && this.#plan(child, this.#cached(child));
      if (step?.do === 'refuse') return this.#holdBack(step);
    }
    for (const child of rendered) {
      if (!child.dependsOn.every((id) => this.#inPlace.has(id))) continue;
      await this.#attempt(`${child.kind.kind} ${child.manifest.metadata.name}`, () => this.#place(child));
    }
    if (this.#inPlace.size === rendered.length) await this.#attempt('Pruning', () => this.#prune(rendered));
  }

  async #attempt(subject: string, act: () => Promise<void>): Promise<void> {
    try {
      await act();
    } catch (error) {
      if (error instanceof LostRace || isStale(error)) throw new LostRace(subject, { cause: error });
      this.failures.push(failureOf(error, subject));
    }
  }

  async #place(child: RenderedChild): Promise<void> {
    if (!(await this.#isInstalled(child.kind))) return;
    const { name } = child.manifest.metadata;
    // Creating blindly saves a request, unless the name is likely to be taken.
    const contested = conditionOf(this.parent, 'Stalled')?.reason === 'NameConflict';
    let live = this.#cached(child) ?? (contested ? await this.#fetch(child.kind, name) : undefined);
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const step = this.#plan(child, live);
      if (step.do === 'wait' || step.do === 'refuse') return this.#holdBack(step);
      const placed = step.do === 'nothing' ? step.live : await this.#write(child, step);
      if (placed) return void this.#inPlace.set(child.id, placed);
      live = await this.#fetch(child.kind, name);
    }
    throw new LostRace(`${child.kind.kind} ${name} keeps changing`);
  }

  /** Undefined when the object was not what the plan took it for. */
  async #write(
    child: RenderedChild,
    step: Step & { do: 'create' | 'apply' },
  ): Promise<LiveChild | undefined> {
    const live = step.do === 'apply' ? step.live : undefined;
    const routine = live
      ? step.action !== 'adopted' && live === this.#cached(child)
      : step.action === 'created';
    if (!routine) await this.#confirmParent();

    const writer = new ChildWriter(
      this.api,
      this.definition,
      this.parent,
      child,
      this.caches.of(child.kind).store,
    );
    const written = await (
      step.do === 'apply' ? writer.update(step.live, step.drifted) : writer.create()
    ).catch((error: unknown) => {
      if (!isStale(error)) throw error;
    });
    if (!written) return undefined;
    this.#receipts.set(child.id, receiptFor(child, written));
    if (written.metadata.resourceVersion !== live?.metadata.resourceVersion) {
      this.changes.push({ action: step.action, kind: written.kind, name: written.metadata.name });
    }
    return written;
  }

  async #prune(rendered: readonly RenderedChild[]): Promise<void> {
    const candidates = this.labelled();
    const known = [
      ...this.#inPlace.keys(),
      ...candidates.map(({ live }) => childId(live, live.metadata.name)),
    ];
    // A child that lost its label is in no cache. Only its receipt tells of it.
    for (const [id, receipt] of this.#receipts) {
      const kind = known.includes(id)
        ? undefined
        : this.definition.owns.find((owned) => sameKind(owned, receipt));
      const live = kind && (await this.#fetch(kind, receipt.name));
      if (live) candidates.push({ kind, live });
    }

    const wanted = new Set(this.#inPlace.keys());
    for (const { kind, live } of leftovers(this.definition, this.parent, rendered, candidates)) {
      if (kind.stillNeeded?.(live, [...this.#inPlace.values()]))
        wanted.add(childId(live, live.metadata.name));
      else await this.#delete(kind, live);
    }
    for (const id of this.#receipts.keys()) if (!wanted.has(id)) this.#receipts.delete(id);
  }

  async #delete(kind: OwnedKind, live: LiveChild): Promise<void> {
    await this.#confirmParent();
    try {
      await this.api.request(deleteRequest(kind, live));
      this.changes.push({ action: 'pruned', kind: kind.kind, name: live.metadata.name });
    } catch (error) {
      if (!hasCode(error, 404)) throw error;
    }
  }

  /**
   * Watches are not ordered across kinds. A child that vanishes or loses its owner may be the first sign that the
   * instance is being deleted or has moved to another shard, so the server is asked before acting on one.
   */
  async #confirmParent(): Promise<void> {
    if (this.#parentConfirmed) return;
    const current = await getOrUndefined(this.api, this.definition, this.parent.metadata);
    if (current?.metadata.resourceVersion !== this.parent.metadata.resourceVersion) {
      throw new LostRace(`The ${this.definition.kind} has changed`);
    }
    this.#parentConfirmed = true;
  }

  async #isInstalled(kind: OwnedKind): Promise<boolean> {
    try {
      await this.caches.of(kind).assertListed();
      return true;
    } catch (error) {
      if (!hasCode(error, 404)) throw error;
      const message = `The cluster has no ${kind.kind} (${kind.apiVersion}). Install its CRD.`;
      this.failures.push({ health: failed('KindNotInstalled', message), retry: 'poll' });
      return false;
    }
  }

  #holdBack({ problem: { reason, message } }: Step & { do: 'wait' | 'refuse' }): void {
    const health = (reason === 'ChildTerminating' ? progressing : failed)(reason, message);
    this.failures.push({ health, retry: 'poll' });
  }

  #plan(child: RenderedChild, live: LiveChild | undefined): Step {
    const { definition, parent } = this;
    return planChild({ definition, parent, child, live, receipt: this.#receipts.get(child.id) });
  }

  #cached({ kind, manifest }: RenderedChild): LiveChild | undefined {
    return this.caches.of(kind).store.get(keyOf(manifest));
  }

  async #fetch(kind: OwnedKind, name: string): Promise<LiveChild | undefined> {
    const live = await getOrUndefined(this.api, kind, { namespace: this.parent.metadata.namespace, name });
    return live && toLiveChild(live, kind, this.definition.manager);
  }
}
