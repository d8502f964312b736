import { once } from 'node:events';
import { messageOf, withCauses } from '../../lib/core/errors.js';
import type { External } from '../../lib/resource/define.js';
import { isFromHook } from '../../lib/resource/errors.js';
import { failed, progressing } from '../../lib/resource/health.js';
import { instanceOf } from '../../lib/resource/instance.js';
import { type Failure, hookFailure, LostRace } from './failures.js';
import type { Pass } from './pass.js';

const DEFAULT_DEADLINE_MS = 20_000;

const inWords = (thrown: unknown): string => withCauses(thrown).map(messageOf).join(': ');

/** Does an instance's work outside the cluster. A failure there keeps no child from being repaired. */
export async function ensure(pass: Pass): Promise<Failure[]> {
  const { external, finalizer } = pass.definition;
  if (!external) return [];
  const { finalizers = [] } = pass.parent.metadata;
  try {
    // The finalizer comes first, so that nothing is ever made that no cleanup would follow.
    if (external.cleanup && !finalizers.includes(finalizer)) {
      await pass.save({ 'metadata/finalizers': [...finalizers, finalizer] });
    }
    const state = await call(pass, external, 'ensure');
    if (state !== undefined) await pass.storeState('external.ensure', state);
    return [];
  } catch (thrown) {
    if (thrown instanceof LostRace) throw thrown;
    if (isFromHook(thrown)) return [hookFailure(thrown)];
    return [{ health: progressing('ExternalFailed', inWords(thrown)), retry: 'backoff', thrown }];
  }
}

/** Undoes that work for a deleted instance, and then lets the instance go. */
export async function cleanUp(pass: Pass): Promise<Failure[]> {
  const { external, finalizer } = pass.definition;
  const { finalizers = [] } = pass.parent.metadata;
  try {
    if (external) await call(pass, external, 'cleanup');
    await pass.save({ 'metadata/finalizers': finalizers.filter((each) => each !== finalizer) });
    return [];
  } catch (thrown) {
    if (thrown instanceof LostRace) throw thrown;
    const message = `Cannot clean up: ${inWords(thrown)}. To let go without it, remove the finalizer ${finalizer}.`;
    return [{ health: failed('CleanupFailed', message), retry: 'backoff', thrown }];
  }
}

/** A hook that ignores its signal is left behind at the deadline, which frees the worker. */
async function call(pass: Pass, external: External, hook: 'ensure' | 'cleanup'): Promise<unknown> {
  const { deadlineMs = DEFAULT_DEADLINE_MS } = external;
  const signal = AbortSignal.timeout(deadlineMs);
  const late = once(signal, 'abort');
  const result = await Promise.race([late, external[hook]?.(instanceOf(pass.parent), pass.facts(), signal)]);
  if (signal.aborted) throw new Error(`No answer within ${deadlineMs / 1000} s`);
  return result;
}
