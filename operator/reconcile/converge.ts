import { withValueAt } from '../../lib/core/json.js';
import type { ResourceDefinition } from '../../lib/resource/define.js';
import { isFromHook } from '../../lib/resource/errors.js';
import { conditionOf } from '../../lib/resource/health.js';
import type { Render, RenderedChild } from '../../lib/resource/render.js';
import { hasCode } from '../kube/errors.js';
import type { Change } from './change.js';
import { type Children, StartOver } from './children.js';
import type { Cluster, Parent } from './cluster.js';
import {
  type Failure,
  failureOf,
  heldByFinalizers,
  isStale,
  kindNotInstalled,
  LostRace,
} from './failures.js';
import { yieldingTo } from './hand-over.js';
import type { LiveChild } from './live-child.js';
import { ownershipOf } from './ownership.js';
import {
  planChild,
  receiptFor,
  revertsUndo,
  type Step,
  untilSuccess,
  type Wanted,
  whileHeld,
} from './plan.js';
import { fateOf, type Leftover, leftovers } from './prune.js';
import { ChildWriter } from './write.js';

/** Makes an instance's children match one render: it writes them in order, and then prunes the leftovers. */
export class Convergence {
  readonly #failures: Failure[] = [];
  /** The children that are known to match the render. One that has succeeded and expired has no live object. */
  readonly #inPlace = new Map<string, LiveChild | undefined>();
  #parentConfirmed = false;

  constructor(
    private readonly cluster: Cluster,
    private readonly definition: ResourceDefinition,
    private readonly parent: Parent,
    private readonly children: Children,
    private readonly render: Render,
    private readonly changes: Change[],
  ) {}

  async run(prunes: boolean): Promise<{ failures: Failure[]; kept: LiveChild[] }> {
    const rendered = this.render.children;
    const found = this.#leftovers();
    const yielding = rendered.map((child) => yieldingTo(found, child));
    for (const child of yielding) await this.#place(child);
    const kept = await this.#prune(prunes ? found : []);
    // A field that was left to a leftover, as `replicas` is to an autoscaler, can be set once that has gone.
    for (const child of rendered.filter((each) => !yielding.includes(each) && this.#inPlace.has(each.id))) {
      await this.#place(yieldingTo(this.#leftovers(), child));
    }
    this.#dropSpentReceipts();
    return { failures: this.#failures, kept };
  }

  async #place(child: RenderedChild): Promise<void> {
    const { id, kind, manifest } = child;
    const { definition, parent, children } = this;
    const held = child.onHold || !child.afterReady.every((other) => this.#isHealthy(other));
    if (!child.dependsOn.every((other) => this.#inPlace.has(other) || this.#isControlled(other))) return;
    await this.#attempt(`${kind.kind} ${manifest.metadata.name}`, async () => {
      if (!(await this.cluster.isInstalled(kind)))
        return void this.#failures.push(kindNotInstalled(definition, kind));
      // Creating blindly saves a request, unless the name is likely to be taken.
      const contested = conditionOf(parent, 'Stalled')?.reason === 'NameConflict';
      if (contested && !children.live.has(id) && !children.wasRead(id)) await children.startOver(child);

      const [live, receipt] = [children.live.get(id), children.receipts.get(id)];
      const wanted = held ? whileHeld(child) : untilSuccess(child, live, receipt);
      const step = planChild({ definition, parent, child: wanted, live, receipt });
      if (step.do === 'wait') return void this.#failures.push({ health: step.problem, retry: 'poll' });
      if (step.do === 'hold') return;
      if (step.do === 'expired') return void this.#inPlace.set(id, undefined);
      this.#inPlace.delete(id);
      const placed = step.do === 'nothing' ? step.live : await this.#write(wanted, step);
      if (!held) this.#inPlace.set(id, placed);
    });
  }

  async #write(child: Wanted, step: Step & { do: 'create' | 'apply' }): Promise<LiveChild> {
    const before = this.children.live.get(child.id);
    // A first creation, and an update of a child that the cache holds, are safe even if the instance has changed.
    const routine = before
      ? step.action !== 'adopted' && !this.children.wasRead(child.id)
      : step.action === 'created';
    if (!routine) await this.#confirmParent();

    const writer = new ChildWriter(this.cluster, this.definition, this.parent, child);
    const written = await (step.do === 'apply' ? writer.update(step) : writer.create()).catch(
      (error: unknown) => {
        if (!isStale(error)) throw error;
      },
    );
    if (step.do === 'apply' && revertsUndo(child, step)) this.#note('reverted', step.live);
    if (!written) return this.children.startOver(child);
    this.children.live.set(child.id, written);
    this.children.receipts.set(child.id, receiptFor(this.parent, child, written));
    if (written.metadata.resourceVersion !== before?.metadata.resourceVersion)
      this.#note(step.action, written);
    return written;
  }

  /** Stops at the first failure, so that a policy outlasts the route that it guards. Gives the leftovers that are kept. */
  async #prune(found: readonly Leftover[]): Promise<LiveChild[]> {
    const having = (fate: string): Leftover[] =>
      found.filter((leftover) => fateOf(leftover, this.render, this.#inPlace) === fate);
    await this.#attempt('Pruning', async () => {
      for (const leftover of having('prune')) await this.#delete(leftover);
    });
    for (const { live } of this.#leftovers().filter(({ live }) => live.metadata.deletionTimestamp)) {
      this.#failures.push(heldByFinalizers(live));
    }
    return having('keep').map(({ live }) => live);
  }

  async #delete({ id, kind, live }: Leftover): Promise<void> {
    await this.#confirmParent();
    try {
      await this.cluster.delete(kind, live);
      this.#note('pruned', live);
    } catch (error) {
      if (!hasCode(error, 404)) throw error;
    }
    // With a finalizer it is still there, and still has its effect.
    if (live.metadata.finalizers?.length)
      return void this.children.live.set(id, withValueAt(live, ['metadata', 'deletionTimestamp'], 'now'));
    this.children.live.delete(id);
    this.children.receipts.delete(id);
  }

  #note(action: Change['action'], { kind, metadata }: LiveChild): void {
    this.changes.push({ action, kind, name: metadata.name });
  }

  /** A receipt is spent when the render has no such child, and we have seen that there is none to prune. */
  #dropSpentReceipts(): void {
    const { live, receipts } = this.children;
    const needed = [...this.render.children, ...this.#leftovers()].map(({ id }) => id);
    for (const id of receipts.keys()) {
      if (!needed.includes(id) && (live.has(id) || this.children.wasRead(id))) receipts.delete(id);
    }
  }

  async #attempt(subject: string, act: () => Promise<void>): Promise<void> {
    try {
      await act();
    } catch (error) {
      if (error instanceof StartOver || isFromHook(error)) throw error;
      if (error instanceof LostRace || isStale(error)) throw new LostRace(subject, { cause: error });
      this.#failures.push(failureOf(error, subject, this.definition));
    }
  }

  /**
   * Watches are not ordered across kinds. A child that vanishes or loses its owner may be the first sign that the
   * instance is being deleted or has moved to another shard, so the server is asked before we act on one.
   */
  async #confirmParent(): Promise<void> {
    this.#parentConfirmed ||= await this.cluster.isCurrent(this.parent);
    if (!this.#parentConfirmed) throw new LostRace(`The ${this.definition.kind} has changed`);
  }

  #isControlled(id: string): boolean {
    const live = this.children.live.get(id);
    if (!live || live.metadata.deletionTimestamp) return false;
    return ownershipOf(this.definition, this.parent, live) === 'ours';
  }

  #isHealthy(id: string): boolean {
    const live = this.#inPlace.get(id);
    if (!live) return this.#inPlace.has(id);
    const state = this.children.kindOf(live)?.health?.(live).state ?? 'ready';
    return state === 'ready' || (state === 'progressing' && this.cluster.looksAhead);
  }

  #leftovers(): Leftover[] {
    return leftovers(this.definition, this.parent, this.render, this.children.live);
  }
}
