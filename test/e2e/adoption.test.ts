import { expect, test } from '@jest/globals';
import { eventually, kinds, WEBSITE, website } from '../support/index.js';
import { followMigrationGuide, tutorialChildren, tutorialSite } from '../support/tutorial.js';
import { startLoad, useRealCluster } from './support/index.js';

const cluster = useRealCluster();

/** Lets `adopt` take over the tutorial's children under load, and gives what the requests saw. */
async function adoptUnderLoad(adopt: (namespace: string) => Promise<any>) {
  const { client } = cluster;
  const namespace = await cluster.namespace('adopt');
  const before = await Promise.all(
    tutorialChildren(namespace, 'my-nginx').map((child) => client.create(child)),
  );
  await cluster.kubectl(['rollout', 'status', '-n', namespace, 'deployment/my-nginx-deployment']);
  const load = await startLoad(cluster, namespace, 'my-nginx-service');

  const site = await cluster.ready(await adopt(namespace));
  const labelSelector = 'pod-template-hash,!example.com/website';
  await eventually(async () =>
    expect(await client.list(kinds.Pod, namespace, { labelSelector })).toEqual([]),
  );
  const result = await load.stop();
  process.stdout.write(`adoption: ${result.failures.length} of ${result.sent} requests failed\n`);

  for (const child of before) {
    const { metadata, spec } = await client.get(child, namespace, child.metadata.name);
    expect(metadata).toMatchObject({
      uid: child.metadata.uid,
      ownerReferences: [{ uid: site.metadata.uid }],
    });
    expect(spec.clusterIP).toBe(child.spec.clusterIP);
  }
  return { ...result, site };
}

test('the migration guide adopts the children in place, and fails no request', async () => {
  const { failures, site } = await adoptUnderLoad(async (namespace) => {
    const site = await cluster.client.create(tutorialSite(namespace, 'my-nginx'));
    await cluster.waitFor(site, 'Stalled', { reason: 'NameConflict' });
    await followMigrationGuide(process.env.E2E_KUBECONFIG!, site);
    return site;
  });
  expect(failures).toEqual([]);
  await cluster.client.delete(site);
  expect(await cluster.client.list(WEBSITE, site.metadata.namespace)).toEqual([]);
});

test('the annotation alone adopts them in place, with no outage', async () => {
  const annotations = { 'example.com/adopt': 'true' };
  const { failures, sent } = await adoptUnderLoad((namespace) =>
    cluster.client.create(website(namespace, 'my-nginx', { replicas: 2 }, { annotations })),
  );
  // The tutorial's pods do not drain, so each may refuse the requests of the instant in which it stops.
  expect(failures.length).toBeLessThan(sent * 0.05);
});
