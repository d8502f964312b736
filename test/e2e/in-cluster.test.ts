// The operator as it is shipped: the image of the Dockerfile, in pods made from dist/.
import { beforeAll, describe, expect, test } from '@jest/globals';
import { eventually, kinds, LEASE, website, WEBSITE } from '../support/index.js';
import { objectsInFile } from '../support/tools.js';
import { startVisitor, useRealCluster } from './support/index.js';

const NAME = 'website-operator';
const IMAGE = process.env.E2E_OPERATOR_IMAGE;

(IMAGE ? describe : describe.skip)('the operator in a pod (needs E2E_OPERATOR_IMAGE)', () => {
  const cluster = useRealCluster({ operator: false });
  const kubectl = (...args: string[]) => cluster.kubectl([`--namespace=${NAME}`, ...args]);
  const pods = (): Promise<any[]> => cluster.client.list(kinds.Pod, NAME);
  const rolledOut = () => kubectl('rollout', 'status', `deployment/${NAME}`, '--timeout=150s');
  const leader = () =>
    eventually(async () => {
      const { holderIdentity } = (await cluster.client.get(LEASE, NAME, NAME)).spec;
      return (await pods()).find(({ metadata }) => holderIdentity.startsWith(metadata.name)) ?? false;
    });

  beforeAll(async () => {
    // A site in a namespace that an earlier file is still deleting would have its children refused.
    await eventually(async () => (await cluster.client.list(WEBSITE)).length === 0, { timeoutMs: 150_000 });
    const shipped = objectsInFile(`dist/${NAME}.k8s.yaml`);
    shipped.find(({ kind }) => kind === 'Deployment').spec.template.spec.containers[0].image = IMAGE;
    await cluster.install(...shipped);
    // The other files run an operator of their own, so these pods must be gone by then.
    cluster.onStop(() => kubectl('delete', `deployment/${NAME}`, `pdb/${NAME}`, '--cascade=foreground'));
    await rolledOut();
  });

  test('reconciles a site on its ServiceAccount, and the site is served', async () => {
    const namespace = await cluster.namespace();
    await cluster.ready(await cluster.client.create(website(namespace, 'shipped')));
    const visitor = await startVisitor(cluster);
    const address = await cluster.clusterIP(namespace, 'shipped-service');
    expect(await eventually(() => visitor.get(`http://${address}/`))).toContain('Welcome to nginx!');

    const leading = [];
    for (const { status } of await pods()) {
      const metrics = await visitor.get(`http://${status.podIP}:8080/metrics`);
      expect(metrics).toMatch(/^nodejs_version_info\{version="v24\./m);
      expect(metrics).not.toMatch(/code="40[13]"/);
      leading.push(/^leader_election_master_status\{.*\} (\d)$/m.exec(metrics)?.[1]);
    }
    expect(leading.sort()).toEqual(['0', '1']);
  });

  test('runs as non-root on a read-only root, and logs only JSON', async () => {
    const { name } = (await leader()).metadata;
    expect(await kubectl('exec', name, '--', 'id', '-u')).toBe('65532\n');
    await expect(kubectl('exec', name, '--', 'touch', '/tmp/a')).rejects.toThrow('Read-only file system');
    for (const line of (await kubectl('logs', name)).trim().split('\n')) expect(line).toMatch(/^\{.*\}$/);
  });

  test('goes on when the leading pod is deleted', async () => {
    const { name } = (await leader()).metadata;
    await kubectl('delete', 'pod', name);
    await cluster.ready(await cluster.client.create(website(await cluster.namespace(), 'later')));
    await rolledOut();
    expect((await pods()).map(({ status }) => status.containerStatuses[0].restartCount)).toEqual([0, 0]);
  });

  test('rolls to a new memory limit, which the heap follows', async () => {
    const limitMiB = 2048;
    await kubectl('set', 'resources', `deployment/${NAME}`, `--limits=memory=${limitMiB}Mi`);
    await rolledOut();
    const { name } = (await pods()).find(({ metadata }) => !metadata.deletionTimestamp).metadata;
    // A second Node, with the flags of the first.
    const commandLine = (await kubectl('exec', name, '--', 'cat', '/proc/1/cmdline')).split('\0');
    const node = commandLine.slice(
      0,
      commandLine.findIndex((word) => word.endsWith('.mjs')),
    );
    const heapMiB = await kubectl(
      'exec',
      name,
      '--',
      ...node,
      '-p',
      'v8.getHeapStatistics().heap_size_limit / 2 ** 20',
    );
    // V8 alone would take half.
    expect(Number(heapMiB) / limitMiB).toBeGreaterThan(0.6);
    expect(Number(heapMiB) / limitMiB).toBeLessThan(0.9);
  });
});
