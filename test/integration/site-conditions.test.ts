import { beforeAll, describe, expect, test } from '@jest/globals';
import { cli, condition, eventually, kinds, type Operator, useCluster, website } from '../support/index.js';
import { useTenants } from '../support/tenant.js';

// The tests share one operator and run in order, because some of them count its requests.

const { UPSTREAM_CRDS } = process.env;
const GATEWAY_API = 'gateway.networking.k8s.io/v1';
const withCrds = UPSTREAM_CRDS ? describe : describe.skip;
const cluster = useCluster({
  manifests: UPSTREAM_CRDS
    ? ['gateways', 'httproutes'].map((name) => `${UPSTREAM_CRDS}/gateway-api/${name}.yaml`)
    : [],
  flags: { 'kube-controller-manager': ['--horizontal-pod-autoscaler-sync-period=2s'] },
});
const inTenant = useTenants(cluster);
let operator: Operator;
const start = async () => void (operator = await cluster.startOperator({ args: ['--log-level=debug'] }));
beforeAll(start);

const create = async (name: string, spec: object = {}, namespace?: string) =>
  cluster.client.create(website(namespace ?? (await cluster.namespace()), name, spec));
const edit = (site: any, spec: object) => cluster.client.patch(site, { spec });
const report = (object: any, status: object) =>
  cluster.client.patch(object, { status }, { subresource: 'status' });
const child = (kind: any, { metadata }: any, suffix: string) =>
  eventually(() => cluster.client.get(kind, metadata.namespace, `${metadata.name}-${suffix}`));
const isNot = (site: any, type: string, reason: string, message = /./) =>
  cluster.waitFor(site, type, { status: 'False', reason, message });
const giveAddress = async (site: any) =>
  report(await child(kinds.Ingress, site, 'ingress'), { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } });
const said = (type: string, status: string, message = '') => ({
  type,
  status,
  reason: type,
  message,
  lastTransitionTime: '2026-01-01T00:00:00Z',
});
const setPodsReady = async ({ metadata }: any, status: string) => {
  const labelSelector = `example.com/website=${metadata.name}`;
  for (const pod of await cluster.client.list(kinds.Pod, metadata.namespace, { labelSelector })) {
    await report(pod, { conditions: [{ type: 'Ready', status }] });
  }
};

test('Available tells a stuck release from an outage, and a plain site makes the operator read nothing more', async () => {
  const site = await cluster.ready(await create('shop'));
  const { namespace } = site.metadata;
  const tooLarge = Object.fromEntries([...'abcde'].map((name) => [name, 'x'.repeat(250_000)]));
  const stuck = await cluster.waitFor(await edit(site, { content: { files: tooLarge } }), 'Stalled');
  expect(condition(stuck, 'Available').status).toBe('True');
  expect(await cluster.kubectl(['get', 'ws', '-n', namespace])).toMatch(
    /^NAME +READY +REPLICAS +URL +AGE +AVAILABLE +REASON\nshop +False +1 +http\S+ +\w+ +True +InvalidSpec\n$/,
  );

  await cluster.waitFor(await edit(site, { content: null, suspend: true }), 'Available');
  await setPodsReady(site, 'False');
  await isNot(site, 'Available', 'NoReadyPods');
  await isNot(await edit(site, { suspend: false, stopped: true }), 'Available', 'Stopped');
  expect(
    cluster.requests().filter(({ resource }) => /ingressclasses|gateways|certificates/.test(resource)),
  ).toEqual([]);
});

test("Scaling quotes Kubernetes' autoscaler, and goes with it", async () => {
  const site = await create('shop', { autoscaling: { maxReplicas: 3 } });
  await isNot(site, 'Scaling', 'FailedGetContainerResourceMetric', /shop-hpa: .*unable to/);
  expect(condition(await cluster.ready(await edit(site, { autoscaling: null })), 'Scaling')).toBeUndefined();
});

test('an Ingress needs its class and an address, and of two sites with one host the later is blamed', async () => {
  const expose = { hosts: ['a.example.org'], ingressClassName: 'main' };
  const [early, late] = [await cluster.namespace('a'), await cluster.namespace('b')];
  const first = await create('first', { expose }, early);
  await isNot(await cluster.ready(first), 'Exposed', 'IngressClassMissing', /main/);
  await cluster.client.create({
    apiVersion: 'networking.k8s.io/v1',
    kind: 'IngressClass',
    metadata: { name: 'main' },
    spec: { controller: 'example.org/main' },
  });
  await isNot(first, 'Exposed', 'AddressPending');
  await giveAddress(first);
  await cluster.waitFor(first, 'Exposed');
  await cluster.quiet();

  const passes = operator.linesAbout(first);
  const [second, third] = [
    await create('second', { expose }, early),
    await create('third', { expose }, late),
  ];
  await isNot(second, 'Exposed', 'HostConflict', /^a.example.org\/ is also claimed by the older site first$/);
  await isNot(third, 'Exposed', 'HostConflict', /by an older site in another namespace$/);
  expect(operator.linesAbout(first)).toBe(passes);

  await giveAddress(second);
  await edit(first, { expose: { path: '/docs' } });
  await cluster.waitFor(second, 'Exposed');
  await giveAddress(third);
  await cluster.client.delete(second);
  await cluster.waitFor(third, 'Exposed');
});

withCrds('with cert-manager and the Gateway API (needs UPSTREAM_CRDS)', () => {
  const createGateway = (namespace: string) => {
    const allowedRoutes = { namespaces: { from: 'All' } };
    const listeners = [
      { name: 'http', protocol: 'HTTP', port: 80, hostname: '*.example.org', allowedRoutes },
    ];
    const spec = { gatewayClassName: 'any', listeners };
    return cluster.client.create({
      apiVersion: GATEWAY_API,
      kind: 'Gateway',
      metadata: { name: 'main', namespace },
      spec,
    });
  };
  const answer = async (site: any, status: string, message?: string) => {
    const route = await child(kinds.HTTPRoute, site, 'route');
    const conditions = [said('Accepted', status, message)];
    await report(route, {
      parents: [{ parentRef: route.spec.parentRefs[0], controllerName: 'example.org/any', conditions }],
    });
  };

  test('a Certificate is followed once its CRD is there', async () => {
    const site = await create('shop', {
      expose: { hosts: ['tls.example.org'], tls: { clusterIssuer: 'acme' } },
    });
    const { labels, namespace } = (await giveAddress(site)).metadata;
    await cluster.waitFor(site, 'Exposed', { status: 'Unknown', message: /lacks its CRD/ });
    await cluster.install(`${UPSTREAM_CRDS}/cert-manager`);
    await cluster.quiet();
    await isNot(await edit(site, { replicas: 2 }), 'Exposed', 'CertificateNotReady', /made no Certificate/);

    const certificate = await cluster.client.create({
      apiVersion: 'cert-manager.io/v1',
      kind: 'Certificate',
      metadata: { name: 'shop-tls', namespace, labels },
      spec: { secretName: 'shop-tls', issuerRef: { name: 'acme' } },
    });
    await report(certificate, {
      conditions: [said('Ready', 'False'), said('Issuing', 'False', 'rate limited')],
    });
    await isNot(site, 'Exposed', 'CertificateNotReady', /shop-tls: rate limited/);
    await report(certificate, { conditions: [said('Ready', 'True')] });
    await cluster.waitFor(site, 'Exposed');
  });

  test('a route follows a Gateway of another namespace, whose count of routes wakes nobody', async () => {
    const namespace = await cluster.namespace('edge');
    const hosts = ['example.net', 'www.example.org'];
    const site = await create('shop', { expose: { hosts, gateway: { name: 'main', namespace } } });
    await isNot(site, 'Exposed', 'GatewayMissing');
    const gateway = await createGateway(namespace);
    await answer(site, 'True');
    await isNot(
      await cluster.ready(site),
      'Exposed',
      'RouteRejected',
      /no listener that takes example.net from/,
    );
    await cluster.client.patch(gateway, [{ op: 'remove', path: '/spec/listeners/0/hostname' }]);
    await cluster.waitFor(site, 'Exposed');
    await cluster.quiet();

    const passes = operator.linesAbout(site);
    await report(gateway, {
      listeners: [{ name: 'http', attachedRoutes: 7, supportedKinds: [], conditions: [] }],
    });
    await cluster.quiet();
    expect(operator.linesAbout(site)).toBe(passes);
    await answer(site, 'False', 'not from here');
    await isNot(site, 'Exposed', 'RouteRejected', /not from here/);
  });

  test('a canary has its share exactly while it serves', async () => {
    const expose = {
      hosts: ['c.example.org'],
      gateway: { name: 'main' },
      canary: { site: 'next', weight: 10 },
    };
    const site = await create('shop', { expose });
    const { namespace } = site.metadata;
    const routesTo = (...expected: string[]) =>
      eventually(async () => {
        const [{ backendRefs }] = (await child(kinds.HTTPRoute, site, 'route')).spec.rules;
        expect(backendRefs.map(({ name, port, weight }: any) => `${name}:${port} ${weight}`)).toEqual(
          expected,
        );
      });
    const [alone, shared] = [['shop-service:80 1'], ['shop-service:80 90', 'other:81 10']];
    await createGateway(namespace);
    await answer(site, 'True');
    await cluster.waitFor(await cluster.ready(site), 'Exposed', { message: /next gets no requests/ });
    await routesTo(...alone);

    const next = await create('next', { service: { name: 'other', port: 81 } }, namespace);
    await routesTo(...shared);
    const input = JSON.stringify(website(namespace, 'shop', { expose }));
    expect(await cli(['diff', '-f', '-', '--kubeconfig', cluster.kubeconfig], { input })).toMatchObject({
      code: 0,
    });
    await setPodsReady(next, 'False');
    await routesTo(...alone);
    await setPodsReady(next, 'True');
    await routesTo(...shared);
    await cluster.client.delete(next);
    await routesTo(...alone);
    await create('next', { service: { name: 'other', port: 81 } }, namespace).then(cluster.ready);
    await routesTo(...shared);
  });

  test('a restart writes nothing, though the watches of these kinds start late', async () => {
    await cluster.quiet({}, 3500);
    await operator.stop();
    const since = Date.now();
    await start();
    await eventually(() => {
      const watched = cluster.requests({ since, verb: 'list' }).map(({ resource }) => resource);
      expect(watched).toEqual(expect.arrayContaining(['ingressclasses', 'gateways', 'certificates']));
    });
    await cluster.quiet();
    await operator.stop();
    expect(cluster.writes({ since })).toEqual([]);
    expect(cluster.requests({ since, verb: 'list', resource: 'websites' })).toHaveLength(1);
  });

  test(
    'a confined operator looks across its namespaces, admits what it cannot see, and stops asking for it',
    inTenant(async (tenant) => {
      const [own, other] = tenant.namespaces as [string, string];
      await tenant.start();
      const hosts = ['a.example.org', 'b.example.org'];
      await giveAddress(await tenant.create('ingress', { expose: { hosts, ingressClassName: 'unseen' } }));
      await cluster.waitFor(website(own, 'ingress'), 'Exposed');
      await isNot(
        await create('later', { expose: { hosts, ingressClassName: 'unseen' } }, [own, other].sort()[1]),
        'Exposed',
        'HostConflict',
      );

      const site = await tenant.create('route', {
        expose: { hosts, gateway: { name: 'main', namespace: other } },
      });
      await isNot(site, 'Exposed', 'GatewayMissing');
      await createGateway(other);
      await isNot(site, 'Exposed', 'AddressPending');
      await cluster.ready(await edit(site, { expose: { gateway: { namespace: 'default' } } }));
      await answer(site, 'True');
      await cluster.waitFor(site, 'Exposed', { status: 'Unknown', reason: 'InputUnavailable' });
      // A watch that fails is otherwise tried again within 10 s.
      await cluster.quiet({ user: `system:serviceaccount:${own}:operator` }, 10_500);
    }, 1),
  );
});
