import { describe, expect, test } from '@jest/globals';
import { App, Chart } from 'cdk8s';
import { fullSpec } from '../../test/support/site-cases.js';
import { InvalidSpecError, renderChildren, webSite, WebSiteWorkload } from '../index.js';
import { renderGraph } from '../resource/render.js';
import { applyDefaults } from '../schema/defaults.js';

const image = 'nginx:latest';
const instance = (spec: object, metadata: object = {}) => ({
  metadata: { name: 'site', namespace: 'web', ...metadata },
  spec: applyDefaults(webSite.schema.spec, { image, ...spec }),
});
const render = (spec: object, metadata?: object): any[] => renderChildren(webSite, instance(spec, metadata));
const child = (kind: string, spec: object, metadata?: object) =>
  render(spec, metadata).find((each) => each.kind === kind);
const pod = (spec: object) => child('Deployment', spec).spec.template.spec;
const hosts = ['www.example.org'];

// If a name, a selector or a pod template differs here, upgrading the operator would restart or break running sites.
test.each([
  ['the six-line example', { replicas: 2 }, { name: 'my-nginx' }],
  ['every field', fullSpec, { labels: { 'example.com/shard': 'a', team: 'not copied' } }],
  [
    'a route',
    {
      expose: { hosts, gateway: { name: 'shared', namespace: 'edge' } },
      content: { configMap: 'pages' },
      drainSeconds: 0,
    },
    {},
  ],
  [
    'an adopted site',
    { networkPolicy: { from: [{ podSelector: {} }] } },
    { annotations: { 'example.com/adopt': 'true' } },
  ],
  ['an awkward name', { security: { runAsUser: 33 } }, { name: `2048.${'long'.repeat(16)}.example.org` }],
])('the golden render of %s does not change', (_, spec, metadata) => {
  expect(render(spec, metadata)).toMatchSnapshot();
});

test("the Deployment has the tutorial's name whenever the Service has", () => {
  const name = 'a'.repeat(55);
  expect(render({}, { name }).map(({ metadata }) => metadata.name)).toEqual([
    `${name}-deployment`,
    `${name}-service`,
  ]);
});

test('each child waits for what it points at', () => {
  const kindOf = (id: string) => id.split('/')[1];
  const graph = renderGraph(webSite, instance(fullSpec)).map(({ id, dependsOn }) => [
    kindOf(id),
    dependsOn.map(kindOf),
  ]);
  expect(Object.fromEntries(graph)).toEqual({
    ConfigMap: [],
    Deployment: ['ConfigMap'],
    Service: ['Deployment'],
    HorizontalPodAutoscaler: ['Deployment'],
    PodDisruptionBudget: ['Deployment'],
    NetworkPolicy: ['Deployment'],
    Ingress: ['Service'],
  });
});

test.each([
  { replicas: 5 },
  { expose: { hosts } },
  { suspend: true },
  { env: [], podLabels: {}, podAnnotations: {}, resources: {}, security: {} },
])('%j restarts no pod', (spec) =>
  expect(child('Deployment', spec).spec.template).toEqual(child('Deployment', {}).spec.template),
);

test.each([
  [{ replicas: 1 }, false],
  [{ replicas: 2 }, true],
  [{ replicas: 5, autoscaling: { maxReplicas: 9 } }, false],
  [{ autoscaling: { minReplicas: 2, maxReplicas: 9 } }, true],
])('%j has a disruption budget: %s', (spec, expected) => {
  expect(child('PodDisruptionBudget', spec) !== undefined).toBe(expected);
});

test.each([
  [{}, { requests: { cpu: '100m' } }],
  [{ requests: { cpu: 1 } }, { requests: { cpu: 1 } }],
  [{ limits: { cpu: '50m' } }, { limits: { cpu: '50m' } }],
])('under autoscaling, the resources %j become %j', (resources, expected) => {
  expect(pod({ resources, autoscaling: { maxReplicas: 2 } }).containers[0].resources).toEqual(expected);
});

test('keys that are special in JavaScript arrive whole', () => {
  const map = JSON.parse('{"constructor":"","toJSON":"a","valueOf":"b"}');
  const spec = {
    podLabels: map,
    podAnnotations: map,
    nodeSelector: map,
    expose: { hosts, annotations: map },
  };
  const { metadata, spec: podSpec } = child('Deployment', spec).spec.template;
  for (const rendered of [
    metadata.labels,
    metadata.annotations,
    podSpec.nodeSelector,
    child('Ingress', spec).metadata.annotations,
  ]) {
    expect(Object.entries(rendered)).toEqual(expect.arrayContaining(Object.entries(map)));
  }
});

describe('inline content', () => {
  const nameOf = (files: object) => child('ConfigMap', { content: { files } }).metadata.name;

  test('is named by its paths and text, in whatever order', () => {
    expect(nameOf({ a: '1', b: '2' })).toBe(nameOf({ b: '2', a: '1' }));
    expect(new Set([{ a: '1' }, { a: '2' }, { b: '1' }].map(nameOf)).size).toBe(3);
  });

  test('keeps apart paths that look alike as keys', () => {
    const files = JSON.parse('{"a/b":"1","a_b":"2","a b":"","__proto__":"4","constructor":"5"}');
    const { data } = child('ConfigMap', { content: { files } });
    const { items } = pod({ content: { files } }).volumes[0].configMap;
    expect(items.map(({ key, path }: any) => [path, data[key]])).toEqual(Object.entries(files).sort());
  });

  test('past 1 MiB in bytes is refused', () => {
    const files = Object.fromEntries([...'abcde'].map((name) => [name, 'é'.repeat(110_000)]));
    expect(() => render({ content: { files } })).toThrow(InvalidSpecError);
  });
});

test.each([
  [{}, 'http://site-service.web.svc.cluster.local'],
  [{ expose: { hosts: ['*.example.org'] } }, 'http://site-service.web.svc.cluster.local'],
  [{ expose: { hosts: ['*.example.org', ...hosts], path: '/a' } }, 'http://www.example.org/a'],
  [{ expose: { hosts, tls: { secretName: 'a' } } }, 'https://www.example.org'],
  [{ expose: { hosts, gateway: { name: 'a' } } }, 'http://www.example.org'],
])('the URL of %j is %s', (spec, url) => {
  expect(webSite.status!({ instance: instance(spec), children: [], ready: {} as any }).url).toBe(url);
});

describe('WebSiteWorkload', () => {
  test("emits the operator's very children, in the chart's namespace", () => {
    const chart = new Chart(new App(), 'chart', { namespace: 'web' });
    const labels = { 'example.com/shard': 'a' };
    new WebSiteWorkload(chart, 'anything', { name: 'site', labels, spec: fullSpec as any });
    expect(chart.toJson()).toEqual(render(fullSpec, { labels }));
  });

  test('refuses what the API server would', () => {
    const create = () =>
      new WebSiteWorkload(new Chart(new App(), 'chart'), 'shop', { name: 'a', spec: { image: '', port: 0 } });
    expect(create).toThrow(/chart\/shop is invalid:\n {2}spec\.image: .*\n {2}spec\.port: /);
  });
});
