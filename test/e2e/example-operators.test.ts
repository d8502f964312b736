import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { buildExample, helloWorld, traefikRoute } from '../support/examples.js';
import { eventually, kinds } from '../support/index.js';
import { objectsIn } from '../support/tools.js';
import { startTraefik, useRealCluster } from './support/index.js';

const { UPSTREAM_CRDS } = process.env;
const cluster = useRealCluster({ operator: false });

/** Runs the example beside the tests, under its own ServiceAccount. */
async function startExample(example: string, account: string) {
  const { program, manifest } = await buildExample(example, cluster.dir);
  const objects = objectsIn(manifest);
  await cluster.install(...objects.filter(({ kind }) => kind !== 'Deployment'));
  await cluster.startOperator({ program, kubeconfig: await cluster.kubeconfigFor(account, account) });
}

test('a HelloWorld prints its message as it is and keeps running, and a new message replaces the Pod', async () => {
  await startExample('hello-world', 'helloworld-operator');
  const namespace = await cluster.namespace();
  const messages = [
    'Hello, World!',
    `-n "double" 'single' $(date) \`id\` $(KUBERNETES_PORT) $$ $$(HOME) $HOME \\n %s; exit\n\tgrüße 世界`,
  ];
  const uids = new Set();
  for (const message of messages) {
    await cluster.ready(await cluster.client.apply(helloWorld(namespace, 'hello', message)));
    await eventually(async () =>
      expect(await cluster.kubectl(['logs', '-n', namespace, 'hello-pod'])).toBe(`${message}\n`),
    );
    const pod = await cluster.client.get(kinds.Pod, namespace, 'hello-pod');
    expect(pod.status.containerStatuses).toMatchObject([{ restartCount: 0, state: { running: {} } }]);
    uids.add(pod.metadata.uid);
  }
  expect(uids.size).toBe(messages.length);
});

(UPSTREAM_CRDS ? test : test.skip)(
  "a request through Traefik reaches the route's address, and follows a change (needs UPSTREAM_CRDS)",
  async () => {
    await cluster.install(join(UPSTREAM_CRDS!, 'traefik'));
    await startExample('traefik-route', 'service-operator');
    const namespace = await cluster.namespace();
    const providers = ['--providers.kubernetescrd', `--providers.kubernetescrd.namespaces=${namespace}`];
    const traefik = await startTraefik(cluster, providers);
    expect(await traefik.get('http://any.test/')).toMatchObject({ status: 404 });

    for (const [name, port] of Object.entries({ first: 8080, second: 9090 })) {
      const serve = `mkdir /www && echo ${name} >/www/index.html && exec httpd -f -p ${port} -h /www`;
      const containers = [{ name, image: 'busybox:latest', command: ['sh', '-c', serve] }];
      const spec = { containers, terminationGracePeriodSeconds: 0 };
      const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name, namespace }, spec };
      const { podIP } = (await cluster.ready(await cluster.client.create(pod))).status;

      const route = await cluster.client.apply(traefikRoute(namespace, 'app', `${podIP}:${port}`));
      expect((await cluster.ready(route)).status.synced).toBe(true);
      await eventually(async () =>
        expect(await traefik.get('http://any.test/')).toEqual({ status: 200, body: `${name}\n` }),
      );
    }
  },
);
