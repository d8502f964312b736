import { isDeepStrictEqual } from 'node:util';
import type { KubeObject } from '../../lib/index.js';
import type { Sandbox } from '../../sandbox/index.js';
import { childrenOf, NAMESPACE } from './sites.js';

/** Without what the server allocates, and without the annotations in which we keep a digest of the template. */
function essence({ spec }: KubeObject): unknown {
  const ignored = ['clusterIP', 'clusterIPs', 'annotations'];
  return JSON.parse(
    JSON.stringify(spec, (key, value: unknown) => (ignored.includes(key) ? undefined : value)),
  );
}

export const sameSpec = (a: KubeObject, b: KubeObject): boolean => isDeepStrictEqual(essence(a), essence(b));

/** Rejects unless the first site's children are stored as ours would be, so that no peer does less work unnoticed. */
export async function requireEquivalentChildren({ client }: Sandbox, contender: string): Promise<void> {
  for (const child of childrenOf(0)) {
    const stored = (await client.get(child, NAMESPACE, child.metadata.name)) as KubeObject;
    const trial = { ...child, metadata: { name: 'trial', namespace: NAMESPACE } };
    const ours = (await client.create(trial, { dryRun: true })) as KubeObject;
    if (sameSpec(stored, ours)) continue;
    const specs = [stored, ours].map(({ spec }) => JSON.stringify(spec)).join('\n');
    throw new Error(
      `The ${child.kind} of ${contender} is not like ours. Update it in bench/peers.\n${specs}`,
    );
  }
}
