import { sameKind } from '../../lib/core/objects.js';
import type { ResourceDefinition } from '../../lib/resource/define.js';
import { conditionOf, type Health, type Problem, READY, worstOf } from '../../lib/resource/health.js';
import type { CommonStatus } from '../../lib/resource/object-schema.js';
import type { Api } from '../kube/api.js';
import type { Parent } from './cluster.js';
import { hookFailure, POLL_MS } from './failures.js';
import type { Outcome, Pass } from './pass.js';
import { type Situation, statusFor, statusWithoutHooks } from './status.js';
import { Warnings } from './warnings.js';

export interface Findings {
  /** Set when the pass should be repeated after a backoff. A `LostRace` is nobody's fault. */
  readonly error?: unknown;
  /** Infinity when only a change calls for another pass. */
  readonly againInMs: number;
  /** When to look at what no watch would report. That may come later, if many instances want to. */
  readonly pollInMs: number;
  /** Set only by the pass that made the instance Stalled, or changed the reason. */
  readonly stalled?: Problem;
  /** What the definition's own code threw. */
  readonly thrown: readonly unknown[];
}

type Verdict = { readonly health: Health; readonly againInMs?: number; readonly pollInMs?: number };

/** Works out how an instance is doing after a pass. */
export class Examiner {
  readonly #warnings: Warnings;

  constructor(private readonly definition: ResourceDefinition) {
    this.#warnings = new Warnings(definition);
  }

  async examine(
    api: Api,
    pass: Pass,
    outcome: Outcome,
  ): Promise<{ status: CommonStatus; findings: Findings }> {
    const { parent, inventory } = pass;
    const { failures, suspended } = outcome;
    const thrown: unknown[] = failures.flatMap((failure) => failure.thrown ?? []);
    const troubles = failures.map(({ health }) => health);
    let verdict: Verdict;
    let status: CommonStatus;
    try {
      if (outcome.unknownField) throw outcome.unknownField;
      const found = { suspended, inventory, facts: pass.facts(), children: pass.controlled(outcome.render) };
      verdict =
        troubles.length > 0 ? { health: worstOf(troubles) } : await this.#diagnose(api, parent, found);
      const onThrow = (error: unknown): unknown => thrown.push(error);
      status = statusFor(this.definition, parent, { ...found, health: verdict.health }, new Date(), onThrow);
    } catch (error) {
      // A hook that throws, or cannot be trusted with this instance, must not leave an old Ready standing.
      const failure = hookFailure(error);
      if (failure.thrown) thrown.push(failure.thrown);
      const health = troubles.find(({ state }) => state === 'failed') ?? failure.health;
      verdict = { health };
      status = statusWithoutHooks(this.definition, parent, health, inventory, new Date());
    }

    const { health, againInMs = Infinity, pollInMs = Infinity } = verdict;
    const retried = failures.find(({ retry }) => retry === 'backoff')?.health;
    const polls = outcome.polls || failures.some(({ retry }) => retry === 'poll');
    const isNews =
      !suspended && health.state === 'failed' && conditionOf(parent, 'Stalled')?.reason !== health.reason;
    const findings = {
      error: retried && new Error(retried.message),
      againInMs: Math.min(outcome.againInMs, againInMs),
      pollInMs: Math.min(pollInMs, polls ? POLL_MS : Infinity),
      stalled: isNews ? health : undefined,
      thrown,
    };
    return { status, findings };
  }

  /** The worst health among the children, explained. */
  async #diagnose(
    api: Api,
    parent: Parent,
    { facts, children }: Omit<Situation, 'health'>,
  ): Promise<Verdict> {
    const { definition } = this;
    const health = worstOf(
      children.map((live) => definition.owns.find((kind) => sameKind(kind, live))?.health?.(live) ?? READY),
    );
    if (health.state === 'ready' || !definition.diagnose) return { health };
    const { observed, againInMs, pollInMs } = await this.#warnings.observe(api, facts);
    const ready = conditionOf(parent, 'Ready');
    const reported = ready?.observedGeneration === parent.metadata.generation ? ready : undefined;
    const diagnosis = definition.diagnose({ instance: parent, children, observed, health, reported }, facts);
    return { health: diagnosis ?? health, againInMs, pollInMs };
  }
}
