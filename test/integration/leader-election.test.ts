import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { RENEW_DEADLINE_MS } from '../../operator/leader/fence.js';
import { startProxy } from '../support/fault-proxy.js';
import { eventually, type Operator, useCluster } from '../support/index.js';
import { LEASE, sample, type Tenant, useTenants } from '../support/tenant.js';

const cluster = useCluster({ controllerManager: false });
const inTenant = useTenants(cluster);
const ELECT = ['--leader-elect', '--leader-election-id=lease'];

const leads = async (operator: Operator) =>
  sample(await operator.metrics(), 'leader_election_master_status') === 1;
const logged = (operator: Operator, msg: string) =>
  eventually(() => operator.logs().find((line) => line.msg === msg) ?? false);
const acquiredAt = async (operator: Operator) =>
  Date.parse((await logged(operator, 'acquired the Lease')).time);
const lease = ({ namespace }: Tenant) => cluster.client.get(LEASE, namespace, 'lease');

/** A leader behind the tenant's proxy, with one settled site, and a standby beside it. */
async function pair(tenant: Tenant, standbyServer = cluster.server) {
  const leader = await tenant.start(ELECT);
  await tenant.create('site');
  await tenant.converged();
  const standby = await tenant.start(ELECT, { kubeconfig: tenant.kubeconfig(standbyServer) });
  await logged(standby, 'waiting for the Lease');
  return { leader, standby };
}

test.concurrent(
  'a frozen leader is replaced within 20 s, and on waking writes nothing and exits non-zero',
  inTenant(async (tenant) => {
    const { leader, standby } = await pair(tenant);
    leader.child.kill('SIGSTOP');
    const frozenAt = Date.now();
    // Work that waits for it in its sockets.
    await tenant.edit('site', { image: 'nginx:edited' });
    await tenant.create('new');
    expect((await acquiredAt(standby)) - frozenAt).toBeLessThan(20_000);
    await tenant.converged();

    const wokenAt = Date.now();
    leader.child.kill('SIGCONT');
    expect(await leader.exited).toBe(1);
    expect(leader.output()).toMatch(/^Lost the Lease .*frozen/m);
    expect(tenant.proxy.calls.filter(({ verb, at }) => verb === 'write' && at >= wokenAt)).toEqual([]);
    expect(await leads(standby)).toBe(true);
  }),
);

test.concurrent(
  'a leader that is cut off stops writing before its successor starts, and exits when it learns of it',
  inTenant(async (tenant) => {
    const { leader, standby } = await pair(tenant);
    tenant.proxy.handle = (call) => (call.resource === 'leases' ? call.refuse(503) : call.forward());
    let edits = 0;
    await eventually(
      async () => (await tenant.edit('site', { image: `nginx:${edits++}` })) && leads(standby),
      { intervalMs: 500 },
    );
    await tenant.converged();

    const lastWrite = tenant.proxy.calls.findLast(
      ({ verb, resource }) => verb === 'write' && resource !== 'leases',
    )!;
    expect((await acquiredAt(standby)) - lastWrite.at).toBeGreaterThan(3000);
    tenant.proxy.heal();
    expect(await leader.exited).toBe(1);
    expect(leader.output()).toMatch(/^Lost the Lease .*held by/m);
  }),
);

test.concurrent(
  'through an outage longer than the Lease both replicas stay healthy, and the leader carries on',
  inTenant(async (tenant) => {
    const second = await startProxy(cluster);
    try {
      const { leader, standby } = await pair(tenant, second.url);
      const { holderIdentity, leaseDurationSeconds } = (await lease(tenant)).spec;
      for (const proxy of [tenant.proxy, second]) proxy.close();
      await tenant.edit('site', { image: 'nginx:edited' });
      await sleep((leaseDurationSeconds + 2) * 1000);
      expect([await leader.probe('/healthz'), await standby.probe('/healthz')]).toEqual([200, 200]);

      // The standby is the first to find the Lease, long expired.
      const asked = second.calls.length;
      await second.reopen();
      await eventually(() => second.calls.slice(asked).some(({ resource }) => resource === 'leases'));
      await tenant.proxy.reopen();
      await tenant.converged();
      expect((await lease(tenant)).spec.holderIdentity).toBe(holderIdentity);
      expect([await leads(leader), await leads(standby)]).toEqual([true, false]);
    } finally {
      second.close();
    }
  }),
);

test.concurrent(
  'after a crash the standby takes over within 20 s, though not while the leader could still be writing',
  inTenant(async (tenant) => {
    const { leader, standby } = await pair(tenant);
    await leader.kill();
    const killedAt = Date.now();
    await tenant.edit('site', { image: 'nginx:edited' });
    const tookMs = (await acquiredAt(standby)) - killedAt;
    expect(tookMs).toBeLessThan(20_000);
    expect(tookMs).toBeGreaterThan(RENEW_DEADLINE_MS);
    await tenant.converged();
  }),
);

test.concurrent(
  'a standby is ready and idle, and takes over within 5 s of SIGTERM even if a write hangs',
  inTenant(async (tenant) => {
    const { leader, standby } = await pair(tenant);
    expect([await leads(leader), await leads(standby)]).toEqual([true, false]);
    await new Promise((hung) => {
      tenant.proxy.handle = (call) =>
        call.verb === 'write' && call.resource === 'deployments' ? hung(call) : call.forward();
      void tenant.edit('site', { image: 'nginx:edited' });
    });
    expect(await standby.probe('/readyz')).toBe(200);
    expect(sample(await standby.metrics(), 'controller_runtime_reconcile_total')).toBe(0);

    const stoppedAt = Date.now();
    expect(await leader.stop()).toBe(0);
    expect((await acquiredAt(standby)) - stoppedAt).toBeLessThan(5000);
    await tenant.converged();
    expect((await lease(tenant)).spec.leaseTransitions).toBe(1);
  }),
);

test.concurrent(
  'a standby that is stopped leaves the Lease alone, and a Lease that is deleted goes back to its holder',
  inTenant(async (tenant) => {
    const { standby } = await pair(tenant);
    await eventually(
      async () =>
        sample(await standby.metrics(), 'controller_runtime_reconcile_total') === 0 &&
        tenant.requests({ verb: 'get', resource: 'leases', code: 200 }).length > 0,
    );
    const before = await lease(tenant);
    await cluster.client.delete(before);
    expect((await eventually(() => lease(tenant))).spec.holderIdentity).toBe(before.spec.holderIdentity);
    expect(await standby.stop()).toBe(0);
    expect((await lease(tenant)).spec.holderIdentity).toBe(before.spec.holderIdentity);
  }),
);

test.concurrent(
  'a Lease in a namespace where it is forbidden gives one line that says what to grant',
  inTenant(async (tenant) => {
    const operator = await tenant.start(
      [...ELECT, '--leader-election-namespace=default', '--log-level=error'],
      { wait: false },
    );
    expect(await operator.exited).toBe(1);
    expect(operator.output()).toMatch(
      /^Cannot use the Lease default\/lease: .*Grant get, create and update on leases.*\n$/,
    );
  }),
);
