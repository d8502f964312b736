import { webContainer } from './children.js';
import { type Cluster, eventually, kinds, website } from './index.js';

export const beforeRollout = { command: ['migrate'] };

/** A site with a `beforeRollout` Job, in a namespace of its own, and shorthands for both. */
export async function siteWithJob(cluster: Cluster, spec: object = {}) {
  const { client } = cluster;
  const namespace = await cluster.namespace();
  const site = await client.create(website(namespace, 'shop', { beforeRollout, ...spec }));
  const deployment = () => client.find(kinds.Deployment, namespace, 'shop-deployment');
  const jobs = () => client.list(kinds.Job, namespace);
  return {
    site,
    namespace,
    deployment,
    jobs,
    patch: (change: object) => client.patch(site, { spec: change }),
    running: async () => [(await deployment()).spec.replicas, webContainer(await deployment()).image],
    runs: () => cluster.writes({ namespace, resource: 'jobs' }).filter(({ code }) => code === 201).length,
    /** Does what the kubelet does when the Job's container exits. */
    async finish(exitCode: number, message?: string) {
      await cluster.waitFor(site, 'Reconciling', { reason: 'BeforeRolloutRunning' });
      const pod = await eventually(async () => {
        const [job, ...older] = await jobs();
        const labelSelector = `batch.kubernetes.io/controller-uid=${job.metadata.uid}`;
        const pods = await client.list(kinds.Pod, namespace, { labelSelector });
        return (older.length === 0 && pods.find(({ status }) => status.phase === 'Running')) ?? false;
      });
      const container = {
        name: 'web',
        image: 'any',
        ready: false,
        restartCount: 0,
        state: { terminated: { exitCode, message } },
      };
      const status = {
        phase: exitCode ? 'Failed' : 'Succeeded',
        conditions: null,
        containerStatuses: [container],
      };
      await client.patch(pod, { status }, { subresource: 'status' });
      return pod;
    },
  };
}
