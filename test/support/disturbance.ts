import { expect } from '@jest/globals';
import { type Call } from './fault-proxy.js';
import { type Cluster, eventually, kinds, type Operator, website } from './index.js';
import { sample, type Tenant } from './tenant.js';

const TEXT = 'héllo, 世界 🌍';

/**
 * Starts on five settled sites. `disturb` then makes every kind of change, and `caughtUp` waits until the operator
 * has followed them all, without exiting, and without writing to any child that did not call for it.
 */
export async function scenario(cluster: Cluster, tenant: Tenant, kubeconfig?: string) {
  const { client } = cluster;
  const { namespace } = tenant;
  const budget = (site: string) => client.find(kinds.PodDisruptionBudget, namespace, `${site}-pdb`);
  const operator: Operator = await tenant.start([], { kubeconfig });
  const sites = await Promise.all([
    ...['edited', 'damaged', 'deleted'].map((name) => tenant.create(name)),
    ...['shrunk', 'untouched'].map((name) => tenant.create(name, { replicas: 2 })),
  ]);
  for (const site of sites) await cluster.ready(site);
  const {
    'damaged-service': lost,
    'deleted-service': _,
    'deleted-deployment': __,
    ...kept
  } = await tenant.converged();
  const since = Date.now();

  return {
    operator,
    async disturb() {
      await tenant.create('created', { env: [{ name: 'TEXT', value: TEXT }] });
      await tenant.edit('edited', { image: 'nginx:edited' });
      await tenant.edit('shrunk', { replicas: 1 });
      await client.delete(await tenant.service('damaged'));
      await client.delete(website(namespace, 'deleted'));
    },
    async caughtUp() {
      const uids = await tenant.converged(90_000);
      const caughtUpAt = Date.now();
      expect(uids).toMatchObject(kept);
      expect(uids['damaged-service']).not.toBe(lost);
      await eventually(async () => {
        expect(await budget('shrunk')).toBeUndefined();
        expect(await client.list(kinds.Deployment, namespace)).toHaveLength(5);
        expect(await client.list(kinds.Service, namespace)).toHaveLength(5);
        const metrics = await operator.metrics();
        expect(sample(metrics, 'operator_instances')).toBe(5);
        expect(sample(metrics, 'operator_instances', 'state="ready"')).toBe(5);
      });
      expect((await tenant.deployment('created')).spec.template.spec.containers[0].env).toEqual([
        { name: 'TEXT', value: TEXT },
      ]);

      const writes = tenant.writes({ since }).filter(({ resource }) => resource !== 'events');
      const deleted = writes.filter(({ verb, name }) => verb === 'delete' && !name?.startsWith('deleted'));
      expect(new Set(deleted.map(({ name }) => name))).toEqual(new Set(['shrunk-pdb']));
      expect(writes.filter(({ name }) => name?.startsWith('untouched-'))).toEqual([]);
      expect(await operator.probe('/healthz')).toBe(200);
      return caughtUpAt;
    },
  };
}

/** Keeps the operator from seeing `change`: its watches stay open, but end with `finish` and carry nothing. */
export async function unseen({ proxy }: Tenant, change: () => Promise<void>, finish: (call: Call) => void) {
  const held: Call[] = [];
  const kindsWatched = new Set(
    proxy.calls
      .filter(({ verb, resource }) => verb === 'watch' && resource !== 'httproutes')
      .map(({ resource }) => resource),
  );
  proxy.handle = (call) => (call.verb === 'watch' ? held.push(call) : call.forward());
  proxy.cut();
  await eventually(() => held.length >= kindsWatched.size);
  await change();
  proxy.heal();
  held.forEach(finish);
}
