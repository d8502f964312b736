import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { App } from 'cdk8s';
import { defineResource, OperatorChart, s, webSite } from '../../lib/index.js';
import { CHART, containerIn, NAME, useHelm, withHelm } from '../support/helm.js';
import { kinds } from '../support/index.js';
import { indexed, objectsIn, objectsInFile } from '../support/tools.js';

const { home, helm, writeChart } = useHelm();
const template = async (args: string[], values?: string) =>
  objectsIn(await helm(['template', ...args, `--namespace=${NAME}`], { values }));
/** The CRD is most of the output, and of the time that it takes to read. */
const NO_CRD = '--set=crds.enabled=false';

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
