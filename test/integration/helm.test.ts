import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { App } from 'cdk8s';
import {
  defineResource,
  helmChart,
  OperatorChart,
  type ResourceDefinition,
  s,
  webSite,
  webSiteClass,
} from '../../lib/index.js';
import { eventually, fromRoot, kinds, outputOf, useCluster, website, WEBSITE } from '../support/index.js';
import { codeBlock, findTool, indexed, objectsIn, objectsInFile, useFolder } from '../support/tools.js';

const NAME = 'website-operator';
const CHART = fromRoot(`dist/helm/${NAME}`);
const HELM = findTool('helm');
const withHelm = HELM ? describe : describe.skip;

const home = useFolder('helm');

/** `values` is the text of a values file. */
function helm(args: string[], { values = '', kubeconfig = '/dev/null' } = {}) {
  return outputOf(HELM!, [...args, ...(values ? ['--values=-'] : [])], {
    input: values,
    env: helmEnvironment(kubeconfig),
  });
}
const helmEnvironment = (kubeconfig: string) => ({
  KUBECONFIG: kubeconfig,
  KUBECACHEDIR: join(home, 'kubectl-cache'),
  HELM_CACHE_HOME: home,
  HELM_CONFIG_HOME: home,
  HELM_DATA_HOME: home,
});
const template = async (args: string[], values?: string) =>
  objectsIn(await helm(['template', ...args, `--namespace=${NAME}`], { values }));
/** The CRD is most of the output, and of the time that it takes to read. */
const NO_CRD = '--set=crds.enabled=false';
const deploymentIn = (objects: any[]) => objects.find(({ kind }) => kind === 'Deployment');
const containerIn = (objects: any[]) => deploymentIn(objects).spec.template.spec.containers[0];

function writeChart(folder: string, resource: ResourceDefinition) {
  const files = helmChart({ resources: [resource], image: 'operator:1', version: '9.0.0', description: 'x' });
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, folder, file)), { recursive: true });
    writeFileSync(join(home, folder, file), text);
  }
  return join(home, folder);
}

withHelm('the chart (needs helm)', () => {
  test('passes a strict lint', async () => {
    const everything = 'monitoring: {serviceMonitor: {enabled: true}, prometheusRule: {enabled: true}}';
    for (const values of ['', `${everything}\nwatchNamespaces: [a, b]`]) {
      expect(await helm(['lint', '--strict', CHART], { values })).toContain('0 chart(s) failed');
    }
  });

  test('by default gives the plain manifest, but for the Namespace', async () => {
    const plain = objectsInFile(`dist/${NAME}.k8s.yaml`).filter(({ kind }) => kind !== 'Namespace');
    expect(indexed(await template([NAME, CHART]))).toEqual(indexed(plain));
  });

  test('with every value set gives what the construct does, and keeps text as text', async () => {
    const same = {
      imagePullSecrets: [{ name: '0755' }],
      nodeSelector: { on: 'yes', '1e3': '0X1F' },
      tolerations: [{ key: 'a', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 30_000_000 }],
      affinity: { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [] } },
      topologySpreadConstraints: [{ topologyKey: 'rack', maxSkew: 2, whenUnsatisfiable: 'DoNotSchedule' }],
      priorityClassName: 'null',
      podAnnotations: { note: '{{ .Release.Name }} <&> "ü"\n---\nkind: x # y' },
      podLabels: { on: '1e3', 'app.kubernetes.io/instance': 'other' },
      leaderElectionId: '0.1',
      concurrency: 999,
      env: [
        { name: 'A', value: '{{ no }}' },
        { name: 'B', valueFrom: { secretKeyRef: { name: 'b', key: '1' } } },
      ],
      extraArgs: ['--log-format', 'no', '{{ a }}: #b'],
      logLevel: 'debug',
      instanceMetrics: false,
      watchNamespaces: ['123', 'no'],
      shardSelector: '!example.com/shard,example.com/shard notin (a, b)',
    };
    const resources = { requests: { cpu: '0.5', memory: '1G' }, limits: { memory: '2G' } };
    const labels = { release: '1', 'app.kubernetes.io/name': 'other' };
    const digest = `sha256:${'0'.repeat(64)}`;
    const values = {
      ...same,
      image: { repository: 'registry.test:5000/operator', tag: '1.10', digest, pullPolicy: 'Never' },
      replicaCount: 0,
      resources,
      crds: { enabled: false },
      aggregatedRoles: { enabled: false },
      clusterInputs: { enabled: true },
      monitoring: { serviceMonitor: { enabled: true }, prometheusRule: { enabled: true }, labels },
    };
    const construct = new OperatorChart(new App(), 'operator', {
      ...same,
      resources: [webSite],
      image: `registry.test:5000/operator:1.10@${digest}`,
      imagePullPolicy: 'Never',
      replicas: 0,
      containerResources: resources,
      createNamespace: false,
      crds: false,
      aggregatedRoles: false,
      clusterInputs: true,
      monitoring: { serviceMonitor: true, prometheusRule: true, labels },
    });
    expect(indexed(await template([NAME, CHART], JSON.stringify(values)))).toEqual(
      indexed(construct.toJson()),
    );
  });

  test.each(['20260101', '1.10', '0123456', '1e10', '0'])(
    'takes --set image.tag=%s as written',
    async (tag) => {
      expect(
        containerIn(
          await template([NAME, CHART, NO_CRD, `--set=image.repository=a,image.tag=${tag},image.digest=`]),
        ).image,
      ).toBe(`a:${tag}`);
    },
  );

  test.each([
    ['false', ['--instance-metrics=false']],
    ['null', []],
  ])('instanceMetrics: %s adds the flags %j', async (value, flags) => {
    const { args } = containerIn(await template([NAME, CHART, NO_CRD], `instanceMetrics: ${value}`));
    expect(args).toEqual(['run', '--leader-elect', ...flags]);
  });

  test('lets a default be removed with null', async () => {
    const values =
      'resources: {limits: null, requests: {cpu: null}}\nnodeSelector: null\nwatchNamespaces: null';
    const objects = await template([NAME, CHART, NO_CRD], values);
    expect(containerIn(objects).resources).toEqual({ requests: { memory: expect.any(String) } });
  });

  test.each([
    ['image: {tag: 1.10}', /image.tag/],
    ['image: {tag: 1.0}', /image.tag.*Quote it/],
    ['image: {repository: ""}', /image.repository/],
    ['replicas: 3', /replicas/],
    ['replicaCount: -1', /replicaCount/],
    ['defaultClass: {spec: {expose: {hosts: [a]}}}', /hosts/],
    ['crds: {enable: false}', /enable\b/],
    ['crds: {enabled: "false"}', /crds.enabled/],
    ['watchNamespaces: shop', /watchNamespaces/],
    ['watchNamespaces: [""]', /watchNamespaces/],
    ['watchNamespaces: [a, a]', /watchNamespaces/],
    ['imagePullSecrets: [pull]', /imagePullSecrets/],
    ['resources: {limit: {}}', /limit\b/],
    ['concurrency: 0', /concurrency/],
    ['leaderElectionId: My Lease', /leaderElectionId/],
    ['extraArgs: --log-format=text', /extraArgs/],
    ['podLabels: {a: 1}', /podLabels/],
    ['shardSelector: team=a', /shardSelector "team=a" is not a selector on the shard label alone/],
    ['shardSelector: example.com/shard in (a', /shardSelector/],
  ])('refuses %s', async (values, message) => {
    const refusal = await template([NAME, CHART], values).then(String, (error) => error.message);
    expect(refusal).toMatch(message);
    expect(refusal).toMatch(/specifications of the schema|Quote it|Write example.com\/shard=a/);
  });

  test('gives each alias in a parent chart its own names and its own pods', async () => {
    const parent = join(home, 'parent');
    cpSync(CHART, join(parent, 'charts', NAME), { recursive: true });
    const dependencies = ['a', 'Shard_B'].map((alias) => ({ name: NAME, version: '*', alias }));
    const chart = { apiVersion: 'v2', name: 'parent', version: '1.0.0', dependencies };
    writeFileSync(join(parent, 'Chart.yaml'), JSON.stringify(chart));

    const objects = await template(['all', parent], 'Shard_B: {crds: {enabled: false}}');
    expect(Object.keys(indexed(objects))).toHaveLength(objects.length);
    const deployments = objects.filter(({ kind }) => kind === 'Deployment');
    expect(deployments.map(({ metadata }) => metadata.name).sort()).toEqual([
      'all-a',
      expect.stringMatching(/^all-shard-b-\w{8}$/),
    ]);
    expect(deployments[0].spec.selector).not.toEqual(deployments[1].spec.selector);
  });

  test("of another definition gives that one's plain manifest, for the cluster or for a namespace", async () => {
    const nodes = {
      apiVersion: 'v1',
      kind: 'Node',
      plural: 'nodes',
      clusterScoped: true,
      names: () => ['a'],
    };
    const resource = defineResource({
      group: 'a.test',
      version: 'v1',
      kind: 'B',
      schema: { spec: s.object({ text: s.string({ pattern: '^[^\u0001\u0002]*$' }) }) },
      owns: [kinds.ConfigMap],
      inputs: [nodes],
      render() {},
    });
    const chart = writeChart('another', resource);
    for (const [watchNamespaces, guard] of [
      [[], true],
      [['a'], false],
    ] as const) {
      const values = JSON.stringify({ watchNamespaces, crds: { guard } });
      const props = { resources: [resource], image: 'operator:1', namespace: NAME, createNamespace: false };
      const construct = new OperatorChart(new App(), 'x', { ...props, watchNamespaces, guardCrds: guard });
      expect(indexed(await template(['b-operator', chart], values))).toEqual(indexed(construct.toJson()));
    }
  });

  test('leaves braces in a description alone', async () => {
    const description = '{{ .Values.x }} {{{ y }}} {{- z -}} {{/*\n{{';
    const schema = { spec: s.object({ text: s.withDefault(s.string({ description }), '{{ a }}') }) };
    const braces = defineResource({
      group: 'a.test',
      version: 'v1',
      kind: 'B',
      schema,
      owns: [],
      render() {},
    });
    const crd = (await template(['b', writeChart('braces', braces)])).find(({ spec }) => spec?.versions);
    expect(crd.spec.versions[0].schema.openAPIV3Schema.properties.spec).toEqual(schema.spec);
  });
});

withHelm('releases on a cluster (needs helm)', () => {
  const cluster = useCluster({ dist: false });
  const release = (verb: string, name: string, namespace: string, rest: string[] = [], values?: object) =>
    helm([verb, name, ...rest, `--namespace=${namespace}`], {
      kubeconfig: cluster.kubeconfig,
      values: values && JSON.stringify(values),
    });
  const crd = async () =>
    JSON.parse(await cluster.kubectl(['get', 'crd', 'websites.example.com', '-o=json']));
  const objectsOf = (name: string) =>
    cluster.kubectl([
      'get',
      'clusterroles,clusterrolebindings,roles,rolebindings,serviceaccounts,deployments,pdb',
      '--all-namespaces',
      `--selector=app.kubernetes.io/instance=${name}`,
      '-o=name',
    ]);

  /** Runs the operator as the release's pods would: with their arguments, on their ServiceAccount. */
  async function operatorOf(name: string, namespace: string) {
    const { spec } = (await cluster.client.get(kinds.Deployment, namespace, `${name}-${NAME}`)).spec.template;
    const kubeconfig = await cluster.kubeconfigFor(namespace, spec.serviceAccountName);
    const operator = await cluster.startOperator({ kubeconfig, args: spec.containers[0].args.slice(1) });
    return { ...operator, user: `system:serviceaccount:${namespace}:${spec.serviceAccountName}` };
  }

  test('the first install creates the default class with its CRD, and upgrades change it in place', async () => {
    const namespace = await cluster.namespace();
    const [values] = objectsIn(codeBlock('docs/classes.md', 'defaultClass:'));
    const stored = () => cluster.client.find(webSiteClass, undefined, 'public');
    await release('install', 'main', namespace, [CHART], values);
    const first = await stored();
    expect(first.spec).toEqual(values.defaultClass.spec);

    const next = { expose: { host: first.spec.expose.host }, gitImage: 'a/git' };
    await release('upgrade', 'main', namespace, [CHART], {
      defaultClass: { ...values.defaultClass, spec: next },
    });
    const { metadata, spec } = await stored();
    expect(spec).toEqual(next);
    expect(metadata).toMatchObject({
      uid: first.metadata.uid,
      annotations: { 'example.com/is-default-class': 'true' },
    });
    expect(metadata.annotations).not.toHaveProperty(['helm.sh/hook']);

    await release('uninstall', 'main', namespace);
    expect(await stored()).toBeUndefined();
    // The next test starts from a cluster that has nothing of ours.
    await cluster.kubectl([
      'delete',
      'crd,validatingadmissionpolicy,validatingadmissionpolicybinding',
      '--all',
    ]);
  });

  test('an upgrade updates the CRD, and an uninstall keeps it and every site', async () => {
    const namespace = await cluster.namespace('any', { 'pod-security.kubernetes.io/enforce': 'restricted' });
    const sites = await cluster.namespace();
    const older = writeChart('older', { ...webSite, shortNames: ['older'] });
    await release('install', 'main', namespace, [older]);
    expect((await crd()).spec.names.shortNames).toEqual(['older']);

    await release('upgrade', 'main', namespace, [CHART, '--wait', '--set=replicaCount=3']);
    expect((await crd()).spec.names.shortNames).toEqual(['ws']);
    const deployment = await cluster.client.get(kinds.Deployment, namespace, `main-${NAME}`);
    expect(deployment.spec.replicas).toBe(3);
    const operator = await operatorOf('main', namespace);
    const site = await cluster.ready(await cluster.client.create(website(sites, 'kept')));
    await operator.stop();

    expect(await objectsOf('main')).toContain(`/${namespace}:main-${NAME}\n`);
    await release('uninstall', 'main', namespace);
    await eventually(async () => expect(await objectsOf('main')).toBe(''));
    // A new release of the same name takes the CRD back, and giving it up deletes nothing either.
    await release('install', 'main', namespace, [CHART]);
    await release('upgrade', 'main', namespace, [CHART, '--set=crds.enabled=false']);
    await release('uninstall', 'main', namespace);
    await release('install', 'renamed', namespace, [CHART, '--take-ownership']);
    await release('uninstall', 'renamed', namespace);

    expect((await crd()).metadata.deletionTimestamp).toBeUndefined();
    expect(await cluster.client.get(WEBSITE, sites, 'kept')).toEqual(site);
    expect(await cluster.client.find(kinds.Deployment, sites, 'kept-deployment')).toBeDefined();
  });

  // The tests below use the CRD that the one above left behind.
  const second = { crds: { enabled: false } };

  test('an operator works on namespaced Roles alone, and is never refused', async () => {
    const [own, a, b, other] = await Promise.all(['own', 'a', 'b', 'other'].map((p) => cluster.namespace(p)));
    const values = { ...second, aggregatedRoles: { enabled: false }, watchNamespaces: [a, b] };
    await release('install', 'team', own!, [CHART], values);
    expect(await objectsOf('team')).not.toContain('cluster');

    const ignored = await cluster.client.create(website(other!, 'site'));
    const operator = await operatorOf('team', own!);
    for (const namespace of [a!, b!]) {
      const site = await cluster.ready(
        await cluster.client.create(website(namespace, 'site', { replicas: 2 })),
      );
      await cluster.ready(await cluster.client.patch(site, { spec: { replicas: 1 } }));
      await eventually(
        async () => (await cluster.client.list(kinds.PodDisruptionBudget, namespace)).length === 0,
      );
    }
    await operator.stop();

    const requests = cluster.requests({ user: operator.user });
    expect(requests.map(({ resource }) => resource)).toEqual(expect.arrayContaining(['leases', 'events']));
    expect(requests.filter(({ code }) => code === 403)).toEqual([]);
    expect(await cluster.client.get(WEBSITE, other!, 'site')).toEqual(ignored);
  });

  test('two releases in one namespace each lead their own shard', async () => {
    const [namespace, sites] = [await cluster.namespace(), await cluster.namespace()];
    const shards = { one: 'example.com/shard in (a, b)', rest: '!example.com/shard' };
    const operators = [];
    for (const [name, shardSelector] of Object.entries(shards)) {
      await release('install', name, namespace, [CHART], { ...second, shardSelector });
      operators.push(await operatorOf(name, namespace));
    }
    const labels = { 'example.com/shard': 'a' };
    await cluster.ready(await cluster.client.create(website(sites, 'labelled', {}, { labels })));
    await cluster.ready(await cluster.client.create(website(sites, 'plain')));
    await Promise.all(operators.map((operator) => operator.stop()));

    const written = operators.map(({ user }) => [
      ...new Set(cluster.writes({ user, namespace: sites, resource: 'deployments' }).map(({ name }) => name)),
    ]);
    expect(written).toEqual([['labelled-deployment'], ['plain-deployment']]);
  });

  test('releases of one name coexist in two namespaces', async () => {
    for (const namespace of [await cluster.namespace(), await cluster.namespace()]) {
      await release('install', 'twin', namespace, [CHART], second);
    }
    expect((await objectsOf('twin')).match(/^clusterrolebinding/gm)).toHaveLength(2);
  });

  test('any legal release name, in any namespace, gives names that the API server accepts', async () => {
    await cluster.kubectl(['create', 'namespace', '2048']);
    const names = ['123', 'a.b', 'a-b', `${'x'.repeat(52)}1`, `${'x'.repeat(52)}2`];
    const values = JSON.stringify({ ...second, monitoring: { serviceMonitor: { enabled: true } } });
    for (const name of names) {
      const objects = objectsIn(await helm(['template', name, CHART, '--namespace=2048'], { values }));
      for (const object of objects) if (object.kind !== 'ServiceMonitor') await cluster.client.create(object);
    }
    expect(await cluster.client.list(kinds.Service, '2048')).toHaveLength(names.length);
  });

  // Last, since it leaves a newer CRD behind.
  test('a rollback erases no field, and the documented one succeeds', async () => {
    const spec = {
      ...webSite.schema.spec,
      properties: { ...webSite.schema.spec.properties, newer: s.string({}) },
    };
    const newer = writeChart('newer', { ...webSite, schema: { ...webSite.schema, spec } });
    const image = async () => containerIn([await cluster.client.get(kinds.Deployment, NAME, NAME)]).image;
    await release('install', NAME, NAME, [CHART, '--create-namespace', '--take-ownership']);
    await release('upgrade', NAME, NAME, [newer]);
    const namespace = await cluster.namespace();
    const site = await eventually(() => cluster.client.create(website(namespace, 'site', { newer: 'kept' })));

    await expect(release('rollback', NAME, NAME, ['1'])).rejects.toThrow(/would erase .* \.spec\.newer\b/);
    expect(await image()).not.toBe('operator:1');

    await outputOf('sh', ['-ec', codeBlock('docs/installing.md', '"$OLD/dist/helm')], {
      env: {
        ...helmEnvironment(cluster.kubeconfig),
        OLD: fromRoot('.'),
        PATH: dirname(HELM!) + delimiter + process.env.PATH,
      },
    });
    expect(await release('status', NAME, NAME)).toContain('STATUS: deployed');
    expect(await image()).toMatch(/^registry\.example\.com\//);
    expect((await cluster.client.patch(site, { spec: { replicas: 2 } })).spec.newer).toBe('kept');
    // The policy has left the release along with the CRD, and still holds.
    await expect(cluster.install(fromRoot('dist/crds'))).rejects.toThrow('would erase');
  });
});
