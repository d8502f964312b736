import { fullName } from '../../lib/core/objects.js';
import { conditionOf, type Problem } from '../../lib/resource/health.js';
import type { Found } from './find.js';

/** Where an instance's current generation stands. `pending` means that no operator has reported on it. */
interface Standing extends Partial<Problem> {
  readonly state: 'ready' | 'stalled' | 'progressing' | 'suspended' | 'pending' | 'deleting';
  /** The same, as the rest of a sentence that begins with the instance's name. */
  readonly summary: string;
}

export function standingOf({ instance }: Pick<Found, 'instance'>): Standing {
  const { generation, deletionTimestamp } = instance.metadata;
  const ready = conditionOf(instance, 'Ready');
  if (deletionTimestamp) {
    // A deletion starts a generation, on which the operator reports only if it cannot clean up.
    const { reason, message } = (ready?.observedGeneration === generation && ready) || {};
    return { state: 'deleting', summary: 'is being deleted', reason, message };
  }
  if (!ready) return { state: 'pending', summary: 'has not been seen by any operator' };
  if (ready.observedGeneration !== generation) {
    return { state: 'pending', summary: `waits for the operator to see generation ${generation}` };
  }
  const { reason, message } = ready;
  if (ready.status === 'True') return { state: 'ready', summary: 'is Ready', reason, message };
  if (conditionOf(instance, 'Stalled')?.status === 'True') {
    return { state: 'stalled', summary: 'is Stalled', reason, message };
  }
  return reason === 'Suspended'
    ? { state: 'suspended', summary: 'is suspended, and not Ready', reason, message }
    : { state: 'progressing', summary: 'is not Ready yet', reason, message };
}

/** One line that says how the instance is, and why unless it is Ready. */
export function headline(found: Found): string {
  const { state, summary, reason, message } = standingOf(found);
  const cause = reason && state !== 'ready' ? `: ${reason}: ${message}` : '';
  return `${titleOf(found)} ${summary}${cause}`;
}

export function titleOf({ definition, instance: { metadata } }: Found): string {
  return `${definition.kind} ${fullName(metadata)}`;
}
