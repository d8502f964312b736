import { expect, jest, test } from '@jest/globals';
import { runOperator } from '../../../cli/index.js';
import { webSite } from '../../../lib/index.js';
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
    'a status that was put off takes no second render, unless its write loses a race',
    inTenant(async (tenant) => {
      await createSites(tenant, 5);
      tenant.proxy.handle = (call) => {
        if (!call.url.pathname.endsWith('/site-1/status')) return call.forward();
        tenant.proxy.heal();
        call.refuse(409);
      };
      const render = jest.fn(webSite.render);
      const stop = new AbortController();
      const running = runOperator({
        resources: [{ ...webSite, render }],
        signal: stop.signal,
        kubeconfig: tenant.kubeconfig(),
        namespaces: tenant.namespaces,
        concurrency: 1,
        healthProbeBindAddress: '0',
        metricsBindAddress: '0',
        logLevel: 'error',
      });
      try {
        await Promise.race([tenant.converged(), running]);
      } finally {
        stop.abort();
        await running;
      }
      const rendered = render.mock.calls.map(([, site]) => site.metadata.name);
      expect(rendered).toEqual([0, 1, 2, 3, 4, 1].map((index) => `site-${index}`));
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

      await cluster.client.delete(await tenant.service('site-0'));
      // Three sites and four children, less the deleted Service.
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
