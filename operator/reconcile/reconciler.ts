import type { ResourceDefinition } from '../../lib/resource/define.js';
import type { CommonStatus, Receipt } from '../../lib/resource/object-schema.js';
import type { Api } from '../kube/api.js';
import type { Change } from './change.js';
import type { Cluster, Parent } from './cluster.js';
import { examine, type Findings } from './examine.js';
import { Pass } from './pass.js';
import { statusChange } from './status.js';
import { Warnings } from './warnings.js';

/** How long news of a rollout's progress is collected before it is written. */
const COALESCE_MS = 3000;

export interface Result extends Findings {
  readonly changes: readonly Change[];
}

export const NOTHING_TO_DO: Result = { changes: [], againInMs: Infinity, pollInMs: Infinity, thrown: [] };

interface Turn {
  /** Whether other instances are waiting. If so, a routine status waits too, so that all get children sooner. */
  readonly hasBacklog: boolean;
  /** Whether anything has changed since the last pass. If not, a status that was put off still holds. */
  readonly hasNews: boolean;
}

/** Gives an instance a pass, and then says in its status how it is doing. */
export class Reconciler {
  readonly #warnings: Warnings;
  // These are keyed by the cached instance, so an entry goes with the next write to it.
  readonly #unsavedInventory = new WeakMap<Parent, readonly Receipt[]>();
  readonly #unsavedStatus = new WeakMap<Parent, CommonStatus>();
  readonly #progressDue = new WeakMap<Parent, number>();

  constructor(private readonly definition: ResourceDefinition) {
    this.#warnings = new Warnings(definition);
  }

  async reconcile(api: Api, cluster: Cluster, parent: Parent, turn: Turn): Promise<Result> {
    // Owner references clean up after a deleted instance, so only our finalizer calls for a pass over one.
    const { deletionTimestamp, finalizers } = parent.metadata;
    if (deletionTimestamp && !finalizers?.includes(this.definition.finalizer)) return NOTHING_TO_DO;
    const unsaved = turn.hasNews ? undefined : this.#unsavedStatus.get(parent);
    this.#unsavedStatus.delete(parent);
    const changes: Change[] = [];
    try {
      if (unsaved) {
        await cluster.save(parent, { status: unsaved });
        return NOTHING_TO_DO;
      }
      const pass = new Pass(cluster, this.definition, parent, this.#unsavedInventory.get(parent), changes);
      const outcome = await pass.run(Date.now()).finally(() => {
        if (changes.length > 0) this.#unsavedInventory.set(pass.parent, pass.inventory);
      });
      if (deletionTimestamp && outcome.failures.length === 0) return NOTHING_TO_DO;
      const { status, findings } = await examine(pass, outcome, (facts) =>
        this.#warnings.observe(api, facts),
      );
      const mayWait =
        turn.hasBacklog && outcome.failures.length === 0 && isRoutineCreation(changes, findings);
      if (mayWait) this.#unsavedStatus.set(pass.parent, status);
      const writeInMs = mayWait ? 0 : await this.#save(cluster, pass.parent, status);
      return { ...findings, changes, againInMs: Math.min(findings.againInMs, writeInMs) };
    } catch (error) {
      return { ...NOTHING_TO_DO, changes, error };
    }
  }

  /** Writes the status if it is due. Otherwise returns how long it is until then. */
  async #save(cluster: Cluster, parent: Parent, status: CommonStatus): Promise<number> {
    const change = statusChange(parent.status, status);
    if (change === 'progress') {
      const due = this.#progressDue.get(parent) ?? performance.now() + COALESCE_MS;
      this.#progressDue.set(parent, due);
      if (due > performance.now()) return due - performance.now();
    }
    if (change !== 'none') await cluster.save(parent, { status });
    return Infinity;
  }
}

/** The pass only created children, has no new stall to report, and depends on no clock. */
function isRoutineCreation(changes: readonly Change[], { againInMs, pollInMs, stalled }: Findings): boolean {
  const onlyCreated = changes.length > 0 && changes.every(({ action }) => action === 'created');
  return onlyCreated && !stalled && Math.min(againInMs, pollInMs) === Infinity;
}
