import { createHash } from 'node:crypto';
import { UserError } from '../../lib/core/errors.js';
import { NAMESPACE_NAME } from '../../lib/install/flags.js';
import { parseShardSelector, sortedSet } from '../../lib/resource/shard.js';
import type { Scope } from '../status/served.js';

/** The scope that the flags ask for, spelt the same however it was given. */
export function parseScope(
  namespaces: readonly string[],
  selector: string,
  shardLabels: readonly string[],
): Scope {
  const illegal = namespaces.find((name) => !NAMESPACE_NAME.test(name));
  if (illegal !== undefined) {
    throw new UserError(
      `--namespace "${illegal}" is not a namespace's name. Repeat the flag to name several.`,
    );
  }
  const labelSelector = parseShardSelector(selector, shardLabels, '--watch-label-selector');
  return { namespaces: sortedSet(namespaces), labelSelector };
}

/** Operators with different scopes must not wait for each other, so each scope has a Lease of its own. */
export function leaseName(manager: string, { namespaces, labelSelector = '' }: Scope): string {
  if (namespaces.length === 0 && !labelSelector) return manager;
  const hash = createHash('sha256')
    .update(`${namespaces.join(',')};${labelSelector}`)
    .digest('hex');
  return `${manager}-${hash.slice(0, 10)}`;
}
