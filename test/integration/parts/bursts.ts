import { expect, test } from '@jest/globals';
import type { Call } from '../../support/fault-proxy.js';
import { type Cluster, eventually, WEBSITE } from '../../support/index.js';
import { sample, type Tenant, useTenants } from '../../support/tenant.js';

export const createSites = (tenant: Tenant, count: number) =>
  Promise.all(Array.from({ length: count }, (_, index) => tenant.create(`site-${index}`)));

export function burstTests(cluster: Cluster) {
  const inTenant = useTenants(cluster);

  test(
    'a new site costs three writes: its Deployment, its Service and its status',
    inTenant(async (tenant) => {
      await createSites(tenant, 100);
      await tenant.start(['--concurrency=4']);
      await tenant.converged();
      await tenant.quiet();
      expect(tenant.writes()).toHaveLength(300);
    }),
  );

  test(
    'a status that was put off is dropped when a child changes before its turn',
    inTenant(async (tenant) => {
      await createSites(tenant, 3);
      const last = new Promise<Call>((resolve) => {
        tenant.proxy.handle = (call) =>
          call.url.pathname.endsWith('/site-2-deployment') ? resolve(call) : call.forward();
      });
      const operator = await tenant.start(['--concurrency=1']);
      const held = await last;
      expect(tenant.writes({ subresource: 'status' })).toEqual([]);

      // The caches hold three sites, and two children for each of the first two.
      await cluster.client.delete(await tenant.service('site-0'));
      await eventually(async () =>
        expect(sample(await operator.metrics(), 'operator_cached_objects')).toBe(6),
      );
      tenant.proxy.heal();
      held.forward();

      const uids = await tenant.converged();
      const { status } = await cluster.client.get(WEBSITE, tenant.namespace, 'site-0');
      expect(status.inventory.map(({ uid }: any) => uid)).toContain(uids['site-0-service']);
      await tenant.quiet();
      expect(tenant.writes({ name: 'site-0', subresource: 'status' })).toHaveLength(1);
    }),
  );
}
