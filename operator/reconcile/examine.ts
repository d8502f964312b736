import { sameKind } from '../../lib/core/objects.js';
import type { Facts } from '../../lib/resource/facts.js';
import { conditionOf, type Health, type Problem, READY, worstOf } from '../../lib/resource/health.js';
import type { CommonStatus } from '../../lib/resource/object-schema.js';
import { hookFailure, POLL_MS } from './failures.js';
import type { Outcome, Pass } from './pass.js';
import { type Situation, statusFor, statusWithoutHooks } from './status.js';
import type { Warnings } from './warnings.js';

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

type Examination = { readonly status: CommonStatus; readonly findings: Findings };
type Observe = (facts: Facts) => ReturnType<Warnings['observe']>;
type Diagnosis = { readonly health: Health; readonly againInMs?: number; readonly pollInMs?: number };

/** Works out how an instance is doing after a pass. */
export async function examine(pass: Pass, outcome: Outcome, observe: Observe): Promise<Examination> {
  const { definition, parent, inventory } = pass;
  const { failures, suspended } = outcome;
  const thrown: unknown[] = failures.flatMap((failure) => failure.thrown ?? []);
  const troubles = failures.map(({ health }) => health);
  let diagnosis: Diagnosis;
  let status: CommonStatus;
  try {
    if (outcome.unknownField) throw outcome.unknownField;
    const found = { suspended, inventory, facts: pass.facts(), children: pass.controlled(outcome.render) };
    diagnosis = troubles.length > 0 ? { health: worstOf(troubles) } : await diagnose(pass, found, observe);
    const onThrow = (error: unknown): unknown => thrown.push(error);
    status = statusFor(definition, parent, { ...found, health: diagnosis.health }, new Date(), onThrow);
  } catch (error) {
    // A hook that throws, or cannot be trusted with this instance, must not leave an old Ready standing.
    const failure = hookFailure(error);
    if (failure.thrown) thrown.push(failure.thrown);
    const health = troubles.find(({ state }) => state === 'failed') ?? failure.health;
    diagnosis = { health };
    status = statusWithoutHooks(definition, parent, health, inventory, new Date());
  }

  const { health, againInMs = Infinity, pollInMs = Infinity } = diagnosis;
  const retried = failures.find(({ retry }) => retry === 'backoff')?.health;
  const polls = outcome.polls || failures.some(({ retry }) => retry === 'poll');
  const findings = {
    error: retried && new Error(retried.message),
    againInMs: Math.min(outcome.againInMs, againInMs),
    pollInMs: Math.min(pollInMs, polls ? POLL_MS : Infinity),
    stalled: suspended ? undefined : newStall(pass, health),
    thrown,
  };
  return { status, findings };
}

function newStall({ parent }: Pass, health: Health): Problem | undefined {
  if (health.state !== 'failed') return undefined;
  return conditionOf(parent, 'Stalled')?.reason === health.reason ? undefined : health;
}

/** The worst health among the children, explained. */
async function diagnose(
  { definition, parent }: Pass,
  { facts, children }: Omit<Situation, 'health'>,
  observe: Observe,
): Promise<Diagnosis> {
  const health = worstOf(
    children.map((live) => definition.owns.find((kind) => sameKind(kind, live))?.health?.(live) ?? READY),
  );
  if (health.state === 'ready' || !definition.diagnose) return { health };
  const { observed, againInMs, pollInMs } = await observe(facts);
  const ready = conditionOf(parent, 'Ready');
  const reported = ready?.observedGeneration === parent.metadata.generation ? ready : undefined;
  const cause = definition.diagnose({ instance: parent, children, observed, health, reported }, facts);
  return { health: cause ?? health, againInMs, pollInMs };
}
