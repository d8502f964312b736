import { beforeAll, describe, expect, test } from '@jest/globals';
import { createAuthority } from '../../sandbox/certificates.js';
import { eventually, website } from '../support/index.js';
import { startTraefik, type Traefik, TRAEFIK_PORTS, unique, useRealCluster } from './support/index.js';

const { UPSTREAM_CRDS } = process.env;
const cluster = useRealCluster();
const authority = createAuthority();
const ca = authority.cert;
const className = unique('traefik');
const content = { files: { 'index.html': 'home', 'docs/index.html': 'docs' } };
let traefik: Traefik;

beforeAll(async () => {
  if (UPSTREAM_CRDS) await cluster.install(`${UPSTREAM_CRDS}/gateway-api`);
  const gateway = UPSTREAM_CRDS ? ['--providers.kubernetesgateway'] : [];
  traefik = await startTraefik(cluster, ['--providers.kubernetesingress', ...gateway]);
  await cluster.createTemporary({
    apiVersion: 'networking.k8s.io/v1',
    kind: 'IngressClass',
    metadata: { name: className },
    spec: { controller: 'traefik.io/ingress-controller' },
  });
});

function createCertificate(namespace: string, host: string) {
  const { cert, key } = authority.issue({ name: host, hosts: [host] });
  const stringData = { 'tls.crt': cert, 'tls.key': key };
  return cluster.client.create({
    apiVersion: 'v1',
    kind: 'Secret',
    type: 'kubernetes.io/tls',
    metadata: { name: 'certificate', namespace },
    stringData,
  });
}

const expose = async (namespace: string, given: object) =>
  cluster.client.create(website(namespace, 'site', { content, expose: given }));
const answers = (url: string, body: string) =>
  eventually(async () => expect(await traefik.get(url, { ca })).toEqual({ status: 200, body }), {
    intervalMs: 1000,
  });

describe('by Ingress', () => {
  test.concurrent('content is served over HTTP, for its hosts and path only', async () => {
    const hosts = ['*.plain.test', 'plain.test'];
    const site = await expose(await cluster.namespace(), {
      hosts,
      path: '/docs/',
      ingressClassName: className,
    });
    const { url } = (await cluster.ready(site)).status;
    expect(url).toBe('http://plain.test/docs/');
    await answers(url, 'docs');
    await answers('http://any.plain.test/docs/', 'docs');
    expect((await traefik.get('http://plain.test/')).status).toBe(404);
    expect((await traefik.get('http://other.test/docs/')).status).toBe(404);
  });

  test.concurrent("content is served over TLS, with the site's certificate", async () => {
    const namespace = await cluster.namespace();
    await createCertificate(namespace, 'secure.test');
    const site = await expose(namespace, {
      hosts: ['secure.test'],
      ingressClassName: className,
      annotations: { 'traefik.ingress.kubernetes.io/router.tls': 'true' },
      tls: { secretName: 'certificate' },
    });
    const { url } = (await cluster.ready(site)).status;
    expect(url).toBe('https://secure.test');
    await answers(url, 'home');
  });
});

(UPSTREAM_CRDS ? describe : describe.skip)('by HTTPRoute (needs UPSTREAM_CRDS)', () => {
  const apiVersion = 'gateway.networking.k8s.io/v1';
  const allowedRoutes = { namespaces: { from: 'All' } };

  beforeAll(async () => {
    const controllerName = 'traefik.io/gateway-controller';
    await cluster.createTemporary({
      apiVersion,
      kind: 'GatewayClass',
      metadata: { name: className },
      spec: { controllerName },
    });
    await createCertificate(traefik.namespace, 'secure.gateway.test');
    const hostname = '*.gateway.test';
    const tls = { certificateRefs: [{ name: 'certificate' }] };
    const listeners = [
      { name: 'http', protocol: 'HTTP', port: TRAEFIK_PORTS.web, hostname, allowedRoutes },
      { name: 'https', protocol: 'HTTPS', port: TRAEFIK_PORTS.websecure, hostname, allowedRoutes, tls },
    ];
    const metadata = { name: 'shared', namespace: traefik.namespace };
    await cluster.client.create({
      apiVersion,
      kind: 'Gateway',
      metadata,
      spec: { gatewayClassName: className, listeners },
    });
  });

  const route = async (host: string, scheme: string) =>
    expose(await cluster.namespace(), {
      hosts: [host],
      gateway: { name: 'shared', namespace: traefik.namespace, sectionName: scheme, scheme },
    });

  test.concurrent.each([
    ['http', 'plain.gateway.test'],
    ['https', 'secure.gateway.test'],
  ])('content is served over %s', async (scheme, host) => {
    const { url } = (await cluster.ready(await route(host, scheme))).status;
    expect(url).toBe(`${scheme}://${host}`);
    await answers(url, 'home');
  });

  test.concurrent('a route that the Gateway rejects shows on the site until it is mended', async () => {
    const site = await route('elsewhere.test', 'http');
    await cluster.waitFor(site, 'Stalled', {
      reason: 'RouteRejected',
      message: expect.stringContaining('NoMatchingListenerHostname'),
    });
    await cluster.client.patch(site, { spec: { expose: { hosts: ['mended.gateway.test'] } } });
    await answers((await cluster.ready(site)).status.url, 'home');
  });
});
