import { expect, test } from '@jest/globals';
import { condition, eventually, kinds, WEBSITE, website } from '../support/index.js';
import { busybox, useRealCluster } from './support/index.js';

const cluster = useRealCluster();
const stock = { image: 'nginx:latest', command: null };

async function explains(spec: object, reason: string, message: RegExp) {
  const site = await cluster.client.create(
    website(await cluster.namespace('why'), 'site', { drainSeconds: 0, ...spec }),
  );
  await cluster.explains(site, reason, message);
  return site;
}

test.concurrent.each([
  [
    'out of memory',
    // The runtime misses a kill that comes before it has begun to watch for one.
    {
      ...busybox('sleep 2; exec dd if=/dev/zero of=/dev/null bs=200M'),
      resources: { limits: { memory: '32Mi' } },
    },
    'OutOfMemory',
    /OOMKilled/,
    { ...stock, resources: null },
  ],
  [
    'a command that does not exist',
    { command: ['no-such-program'] },
    'CrashLoop',
    /no-such-program.*not found/,
    stock,
  ],
  [
    'a failing init container',
    { initContainers: [{ name: 'prepare', ...busybox('echo no such table; exit 4') }] },
    'CrashLoop',
    /^Init container prepare keeps stopping with exit code 4: no such table$/,
    { initContainers: null },
  ],
  [
    'a failing sidecar',
    { sidecars: [{ name: 'proxy', ...busybox('echo no upstream; exit 5') }] },
    'CrashLoop',
    /^Sidecar proxy keeps stopping with exit code 5: no upstream$/,
    { sidecars: null },
  ],
  [
    'a liveness kill',
    {
      ...busybox('exec sleep 600'),
      terminationGracePeriodSeconds: 1,
      livenessProbe: { tcpSocket: { port: 81 }, periodSeconds: 1, failureThreshold: 1 },
    },
    'CrashLoop',
    /exit code 137: Liveness probe failed.*:81.*refused/,
    { ...stock, livenessProbe: null },
  ],
  [
    'unschedulable',
    { nodeSelector: { disk: 'none' } },
    'Unschedulable',
    /didn't match Pod's node affinity/,
    { nodeSelector: null },
  ],
  [
    'a missing claim',
    { mounts: [{ path: '/data', persistentVolumeClaim: 'data' }] },
    'Unschedulable',
    /"data" not found/,
    { mounts: null },
  ],
  ['the wrong port', { port: 81 }, 'ProbeFailed', /Readiness probe failed.*:81.*refused/, { port: 80 }],
  [
    'a failing health check',
    { healthCheck: { path: '/nothing' } },
    'ProbeFailed',
    /statuscode: 404/,
    { healthCheck: { path: '/' } },
  ],
  [
    'a root image under Restricted',
    { security: { profile: 'Restricted' } },
    'ContainerConfigError',
    /will run as root/,
    { security: null },
  ],
])('a site explains %s, and clears once it is mended', async (_, spec, reason, message, mend) => {
  const site = await explains(spec, reason, message);
  await cluster.client.patch(site, { spec: mend });
  await cluster.ready(site);
});

test.concurrent.each([
  [
    'Secret',
    { envFrom: [{ secretRef: { name: 'late' } }] },
    'ContainerConfigError',
    /secret "late" not found/,
  ],
  ['Secret', { mounts: [{ path: '/late', secret: 'late' }] }, 'MountMissing', /secret "late" not found/],
  ['ConfigMap', { content: { configMap: 'late' } }, 'MountMissing', /configmap "late" not found/],
])(
  'a site names a missing %s in %j, and clears by itself when it comes',
  async (kind, spec, reason, message) => {
    const site = await explains(spec, reason, message);
    await cluster.client.create({
      apiVersion: 'v1',
      kind,
      metadata: { name: 'late', namespace: site.metadata.namespace },
    });
    await cluster.ready(site);
  },
);

test.concurrent.each([
  [
    'a crash loop',
    busybox('sleep 1; exit 3'),
    'CrashLoop',
    /exit code 3$/,
    ({ restartCount }: any) => restartCount >= 2,
  ],
  [
    'a missing image',
    { image: 'nginx:no-such-tag' },
    'ImagePullFailed',
    /not found/,
    ({ state }: any) => state.waiting.reason === 'ImagePullBackOff',
  ],
])(
  'the words for %s stay the same while the kubelet retries',
  async (_, spec, reason, message, hasRetried) => {
    const { namespace } = (await explains(spec, reason, message)).metadata;
    const said = new Set<string>();
    await eventually(
      async () => {
        said.add(condition(await cluster.client.get(WEBSITE, namespace, 'site'), 'Ready').message);
        const [pod] = await cluster.client.list(kinds.Pod, namespace);
        return hasRetried(pod.status.containerStatuses[0]);
      },
      { intervalMs: 300 },
    );
    said.add(condition(await cluster.client.get(WEBSITE, namespace, 'site'), 'Ready').message);
    expect([...said]).toEqual([expect.stringMatching(message)]);
  },
);
