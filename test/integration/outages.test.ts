import { describe, expect, jest, test } from '@jest/globals';
import { webSite } from '../../lib/index.js';
import { runOperator } from '../../cli/index.js';
import { STUCK_AFTER_MS } from '../../operator/runtime/telemetry/probes.js';
import { eventually, foreignService, freePort, kinds, useCluster, website } from '../support/index.js';
import { sample, type Tenant, useTenants } from '../support/tenant.js';
import { namespaceWithWebhook } from '../support/webhook.js';
import { burstTests, createSites } from './parts/bursts.js';
import { startAndStopTests } from './parts/start-and-stop.js';

const cluster = useCluster({ controllerManager: false });
const inTenant = useTenants(cluster);

const direct = (tenant: Tenant) => ({ kubeconfig: tenant.kubeconfig(cluster.server) });

describe('starting and stopping', () => startAndStopTests(cluster));

test(
  'operators catch up after etcd and the API server restart, also one that started while they were down',
  inTenant(async (tenant) =>
    inTenant(async (late) => {
      const operator = await tenant.start(['--leader-elect'], direct(tenant));
      await createSites(tenant, 4);
      await late.create('site');
      const {
        'site-1-service': lost,
        'site-2-service': _,
        'site-2-deployment': __,
        ...kept
      } = await tenant.converged();

      await cluster.stopComponent('kube-apiserver');
      await cluster.stopComponent('etcd');
      const latecomer = await late.start([], { ...direct(late), wait: false });
      await eventually(async () => {
        for (const each of [operator, latecomer]) expect(each.output()).toContain('ECONNREFUSED');
      });
      expect([
        await operator.probe('/healthz'),
        await latecomer.probe('/healthz'),
        await latecomer.probe('/readyz'),
      ]).toEqual([200, 200, 503]);
      await cluster.startComponent('etcd');
      await cluster.startComponent('kube-apiserver');

      await eventually(() => tenant.edit('site-0', { image: 'nginx:edited' }));
      await cluster.client.delete(await tenant.service('site-1'));
      await cluster.client.delete(website(tenant.namespace, 'site-2'));
      await tenant.create('new');
      const uids = await tenant.converged();
      expect(uids).toMatchObject(kept);
      expect(uids['site-1-service']).not.toBe(lost);
      await eventually(async () => sample(await operator.metrics(), 'operator_instances') === 4);
      expect(tenant.writes({ verb: 'delete' })).toEqual([]);
      await latecomer.ready();
      await late.converged();
    })(),
  ),
);

test('after a restore of etcd nothing is trusted, whether versions have gone back or caught up', () =>
  inTenant((behind) =>
    inTenant((caughtUp) =>
      inTenant(async (halfDeaf) => {
        const tenants = [behind, caughtUp, halfDeaf];
        const forAll = (act: (tenant: Tenant) => Promise<unknown>) => Promise.all(tenants.map(act));
        await forAll(async (tenant) => {
          await tenant.start();
          await createSites(tenant, 3);
          await tenant.converged();
        });
        const backup = await cluster.backup();
        await forAll(async (tenant) => {
          await tenant.edit('site-0', { image: 'nginx:lost' });
          await tenant.create('lost');
          await tenant.converged();
        });
        const churn = async (rounds: number) => {
          for (let round = 0; round < rounds; round++) await cluster.namespace();
        };
        await churn(50);
        await behind.edit('site-1', { image: 'nginx:lost' });
        await behind.converged();

        caughtUp.proxy.close();
        halfDeaf.proxy.silence();
        await cluster.restore(backup);
        const since = Date.now();
        await forAll((tenant) => eventually(() => tenant.edit('site-1', { image: 'nginx:new' })));
        // Only one watch learns that its connection is dead, so the others still hold what was lost.
        for (const { verb, resource, response } of halfDeaf.proxy.calls)
          if (verb === 'watch' && resource === 'deployments') response.destroy();
        await behind.converged();
        await churn(150);
        await caughtUp.proxy.reopen();

        await forAll(async (tenant) => {
          await tenant.converged();
          const operator = tenant.operators[0];
          await eventually(async () => sample(await operator.metrics(), 'operator_instances') === 3);
          expect(operator.output()).toContain('resource versions went backwards');
          const written = tenant.writes({ since }).filter(({ resource }) => resource !== 'events');
          expect(new Set(written.map(({ name }) => name))).toEqual(new Set(['site-1', 'site-1-deployment']));
        });
      })(),
    )(),
  )());

test(
  'large sites are served, and found again after a restart, in less heap than their text would take',
  inTenant(async (tenant) => {
    // One character beyond Latin-1 makes V8 spend two bytes on each, so these come to 88 MiB.
    const page = (name: string) => `🌍 ${name} ${'lorem ipsum '.repeat(19_200)}`;
    const files = (site: string) => Object.fromEntries([...'abcd'].map((file) => [file, page(site + file)]));
    // The small ones come first in a list, so that a page is asked for which turns out too long.
    for (let index = 0; index < 16; index++) await tenant.create(`a-${index}`);
    for (let index = 0; index < 50; index++)
      await tenant.create(`large-${index}`, { content: { files: files(String(index)) } });
    const start = async () => {
      const env = { NODE_OPTIONS: '--max-old-space-size=96 --max-semi-space-size=8' };
      const operator = await cluster.startOperator({
        ...direct(tenant),
        args: ['-n', tenant.namespace],
        env,
      });
      tenant.operators.push(operator);
      return operator;
    };
    const first = await start();
    await eventually(() => tenant.writes({ subresource: 'status', code: 200 }).length >= 66, {
      timeoutMs: 120_000,
    });
    await tenant.quiet();
    expect(await first.stop()).toBe(0);

    const since = Date.now();
    const second = await start();
    await eventually(async () => sample(await second.metrics(), 'controller_runtime_reconcile_total')! >= 66);
    expect(tenant.writes({ since })).toEqual([]);
    const [content] = await cluster.client.list(kinds.ConfigMap, tenant.namespace, {
      labelSelector: 'example.com/website=large-7',
    });
    expect(Object.values(content.data)).toEqual(Object.values(files('7')));
  }),
);

test('webhooks that hang in several namespaces keep no worker from a site elsewhere', async () => {
  const { client } = cluster;
  let hanging = 0;
  let answer!: (verdict: undefined) => void;
  const answered = new Promise<undefined>((resolve) => (answer = resolve));
  const hang = (object: any) =>
    JSON.stringify(object).includes('nginx:edited') ? (hanging++, answered) : undefined;
  const slow = await Promise.all(
    [1, 2, 3, 4, 5].map(() => namespaceWithWebhook(cluster, ['deployments'], hang)),
  );
  const calm = await cluster.namespace();
  const args = ['--concurrency=4', ...[...slow, calm].map((namespace) => `-n${namespace}`)];
  const operator = await cluster.startOperator({ args });
  const sites = slow.flatMap((namespace) => [...'abcde'].map((name) => website(namespace, name)));
  try {
    for (const site of sites) await client.create(site);
    for (const site of sites) await cluster.waitFor(site, 'Reconciling');
    const since = Date.now();
    for (const site of sites) await client.patch(site, { spec: { image: 'nginx:edited' } });
    await eventually(() => hanging >= 4);

    await client.create(website(calm, 'new'));
    await eventually(() => client.get(kinds.Service, calm, 'new-service'));
    await eventually(() => client.get(kinds.Deployment, calm, 'new-deployment'));
    // Not one of the passes that hang has had to end for that.
    expect(cluster.writes({ since }).filter(({ namespace }) => namespace !== calm)).toEqual([]);
    answer(undefined);
    for (const site of sites) await cluster.waitFor(site, 'Reconciling', { reason: /^(?!ApiUnavailable)/ });
  } finally {
    await operator.kill();
  }
});

test('stalled sites share a request a second, and recover when their obstacle goes', async () => {
  const { client } = cluster;
  let refusing = true;
  const namespace = await namespaceWithWebhook(cluster, ['deployments'], ({ metadata: { name } }) =>
    refusing && name.startsWith('refused')
      ? { code: name.includes('0') ? 403 : 400, message: 'no' }
      : undefined,
  );
  const many = (prefix: string) =>
    Array.from({ length: 40 }, (_, index) => website(namespace, `${prefix}-${index}`));
  const [refused, contested] = [many('refused'), many('contested')];
  const strangerOf = ({ metadata }: any) => foreignService(namespace, `${metadata.name}-service`);
  for (const object of [...contested.map(strangerOf), ...refused, ...contested]) await client.create(object);
  const operator = await cluster.startOperator({ args: ['-n', namespace] });
  try {
    for (const site of [...refused, ...contested]) await cluster.waitFor(site, 'Stalled');
    const polls = (since: number) =>
      cluster
        .requests({ namespace, since })
        .filter(({ verb, resource }) => verb !== 'watch' && resource !== 'events');
    await cluster.quiet({ namespace }, 500);
    const since = Date.now();
    // A slow machine only makes them fewer.
    await eventually(() => polls(since).length >= 12);
    expect(polls(since).length / (Date.now() - since)).toBeLessThan(2 / 1000);

    // Its turn to poll is over a minute away.
    const last = contested.at(-1)!;
    await client.delete(strangerOf(last));
    await cluster.waitFor(last, 'Reconciling', {}, 30_000);
    for (const site of contested.slice(0, -1)) await client.delete(strangerOf(site));
    refusing = false;
    for (const site of [...refused, ...contested]) await cluster.waitFor(site, 'Reconciling');
  } finally {
    await operator.kill();
  }
});

test(
  '300 sites converge through SIGKILL after SIGKILL, each child created once',
  inTenant(async (tenant) => {
    await createSites(tenant, 300);
    // Killed as a write arrives, which then lands unheard. The counts vary the step of the pass that it hits.
    for (const writes of [1, 40, 83, 125, 170, 211]) {
      let seen = 0;
      tenant.proxy.handle = (call) => {
        call.forward();
        if (call.verb === 'write' && ++seen === writes) void tenant.operators.at(-1)!.kill();
      };
      expect(await (await tenant.start([], { wait: false })).exited).toBeNull();
    }
    tenant.proxy.heal();
    const last = await tenant.start();
    await tenant.converged();
    await tenant.quiet();

    for (const kind of [kinds.Deployment, kinds.Service]) {
      expect(await cluster.client.list(kind, tenant.namespace)).toHaveLength(300);
      const created = tenant.writes({ resource: kind.plural, code: 201 }).map(({ name }) => name);
      expect(new Set(created).size).toBe(created.length);
    }
    expect(tenant.writes({ verb: 'delete' })).toEqual([]);
    expect(sample(await last.metrics(), 'operator_instances', 'stalled')).toBe(0);
  }),
);

describe('in a burst', () => burstTests(cluster));

test(
  '/healthz fails while a reconcile has outlasted every deadline, and runOperator resolves on abort',
  inTenant(async (tenant) => {
    const address = `127.0.0.1:${await freePort()}`;
    const health = async () => (await fetch(`http://${address}/healthz`)).status;
    const stop = new AbortController();
    const hung = new Promise(
      (resolve) => (tenant.proxy.handle = (call) => (call.verb === 'write' ? resolve(call) : call.forward())),
    );
    await tenant.create('site');
    const running = runOperator({
      resources: [webSite],
      signal: stop.signal,
      kubeconfig: tenant.kubeconfig(),
      namespaces: tenant.namespaces,
      healthProbeBindAddress: address,
      metricsBindAddress: '0',
      logLevel: 'error',
    });
    try {
      await Promise.race([hung, running]);
      expect(await health()).toBe(200);
      // The clock moves on and no timer fires, as if the request's deadline had failed.
      jest.spyOn(performance, 'now').mockReturnValue(performance.now() + STUCK_AFTER_MS);
      expect(await health()).toBe(500);
    } finally {
      jest.restoreAllMocks();
      stop.abort();
      await running;
    }
    await expect(health()).rejects.toThrow();
  }),
);
