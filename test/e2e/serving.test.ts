import { beforeAll, expect, test } from '@jest/globals';
import { eventually, fromRoot, website } from '../support/index.js';
import { startVisitor, useRealCluster, type Visitor } from './support/index.js';

const cluster = useRealCluster();
let visitor: Visitor;
beforeAll(async () => void (visitor = await startVisitor(cluster)));

async function serves(site: any, path = '/') {
  const { namespace, name } = (await cluster.ready(site)).metadata;
  const address = await cluster.clusterIP(namespace, `${name}-service`);
  return eventually(() => visitor.get(`http://${address}${path}`));
}

test.concurrent(
  'the six-line example serves stock nginx, in a namespace that enforces Baseline',
  async () => {
    const namespace = await cluster.namespace('stock', { 'pod-security.kubernetes.io/enforce': 'baseline' });
    await cluster.kubectl(['apply', '-n', namespace, '-f', fromRoot('examples/sites/my-nginx.yaml')]);
    const site = website(namespace, 'my-nginx');
    expect(await serves(site)).toContain('Welcome to nginx!');
    expect((await cluster.ready(site)).status).toMatchObject({
      readyReplicas: 2,
      url: `http://my-nginx-service.${namespace}.svc.cluster.local`,
    });
    await expect(cluster.inPod(site, 'ls /var/run/secrets/kubernetes.io')).rejects.toThrow('No such file');
    // How Apache, when it stops, learns that a worker of another user is still answering.
    await cluster.inPod(site, 'kill -0 $(pidof nginx)');
  },
);

test.concurrent(
  'a Restricted site serves in a namespace that enforces that level, with a read-only root',
  async () => {
    const namespace = await cluster.namespace('strict', {
      'pod-security.kubernetes.io/enforce': 'restricted',
    });
    await cluster.kubectl(['apply', '-n', namespace, '-f', fromRoot('examples/sites/restricted.yaml')]);
    const site = website(namespace, 'restricted');
    expect(await serves(site)).toContain('Welcome to nginx!');
    expect(await cluster.inPod(site, 'touch /tmp/a && id -u')).toBe('101\n');
    await expect(cluster.inPod(site, 'touch /a')).rejects.toThrow('Read-only file system');
    // A program that is marked with NET_BIND_SERVICE (0x400) may start, and nothing else is held.
    expect(await cluster.inPod(site, 'grep Cap /proc/1/status')).toMatch(/CapEff:\s0+\nCapBnd:\s0+400\n/);
  },
);

test.concurrent('inline files arrive whole, in their folders', async () => {
  const files = {
    'index.html': 'home',
    'a b/日本語.txt': '\t{{ é }} $(x)\r\n',
    '.well-known/empty': '',
    constructor: 'on',
  };
  const site = await cluster.client.create(
    website(await cluster.namespace(), 'files', { content: { files } }),
  );
  for (const [path, text] of Object.entries(files))
    expect(await serves(site, encodeURI(`/${path}`))).toBe(text);
});

test.concurrent(
  'a command, port, variables, mounts and a ConfigMap of content reach the container',
  async () => {
    const namespace = await cluster.namespace();
    const metadata = { name: 'things', namespace };
    await cluster.client.create({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata,
      data: { 'index.html': 'from a map' },
    });
    await cluster.client.create({ apiVersion: 'v1', kind: 'Secret', metadata, stringData: { WORD: 'hush' } });
    const site = await cluster.client.create(
      website(namespace, 'custom', {
        image: 'busybox:latest',
        command: ['httpd'],
        args: ['-f', '-p', '8080', '-h', '/www'],
        port: 8080,
        env: [{ name: 'EMPTY', value: '' }],
        envFrom: [{ prefix: 'SECRET_', secretRef: { name: 'things' } }],
        content: { configMap: 'things', mountPath: '/www' },
        mounts: [{ path: '/www/private', secret: 'things' }],
        healthCheck: { path: '/index.html' },
      }),
    );
    expect(await serves(site)).toBe('from a map');
    expect(await cluster.inPod(site, 'echo "${EMPTY-unset},$SECRET_WORD,$(cat /www/private/WORD)"')).toBe(
      ',hush,hush\n',
    );
  },
);
