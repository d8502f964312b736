import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { cli, fromRoot, outputOf, website } from '../support/index.js';
import { codeBlock, findTool, indexed, objectsIn, useFolder } from '../support/tools.js';

const dist = useFolder('gitops');
const objectsOf = (name: string) => objectsIn(readFileSync(join(dist, `${name}.k8s.yaml`), 'utf8'));

beforeAll(() =>
  outputOf(fromRoot('node_modules/.bin/cdk8s'), ['synth', '--no-check-upgrade', '--output', dist], {
    cwd: fromRoot('examples/gitops'),
  }),
);

test('cdk8s synth builds both forms of both environments', () => {
  expect(readdirSync(dist)).toHaveLength(4);
  expect([...objectsOf('staging-website'), ...objectsOf('production-website')]).toMatchObject([
    { kind: 'WebSite', metadata: { namespace: 'staging' }, spec: { replicas: 1 } },
    { kind: 'WebSite', metadata: { namespace: 'production' }, spec: { replicas: 3 } },
  ]);
});

test.each(['staging', 'production'])("%s's children are what its WebSite renders to", async (name) => {
  const { stdout } = await cli(['render', '-f', join(dist, `${name}-website.k8s.yaml`)]);
  const children = objectsOf(`${name}-children`);
  expect(children.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['Deployment', 'Ingress']));
  expect(indexed(children)).toEqual(indexed(objectsIn(stdout)));
});

const ARGOCD = findTool('argocd');

(ARGOCD ? describe : describe.skip)("the docs' health check for Argo CD (needs argocd)", () => {
  const dir = useFolder('argocd');
  const file = (name: string, content: object) => {
    writeFileSync(join(dir, name), JSON.stringify(content));
    return join(dir, name);
  };
  const is = (type: string, status: string) => ({ type, status, message: `${type} is ${status}` });
  const of = (observedGeneration: number, ...conditions: object[]) => ({ observedGeneration, conditions });
  const [READY, UNREADY, STALLED] = [is('Ready', 'True'), is('Ready', 'False'), is('Stalled', 'True')];

  test.each<[string, object, object, string, string]>([
    ['a new site', {}, { observedGeneration: -1 }, 'Progressing', 'Waiting for the operator'],
    ['an older generation that was Ready', {}, of(1, READY), 'Progressing', 'Waiting for the operator'],
    ['an older stall', {}, of(1, UNREADY, STALLED), 'Progressing', 'Waiting for the operator'],
    ['a rollout', {}, of(2, UNREADY, is('Available', 'True')), 'Progressing', 'Ready is False'],
    ['a stall', {}, of(2, UNREADY, STALLED), 'Degraded', 'Stalled is True'],
    ['a stopped site', { stopped: true }, of(2, READY, is('Available', 'False')), 'Healthy', 'Ready is True'],
    ['a suspended site', { suspend: true }, of(2, UNREADY), 'Suspended', 'The site is suspended'],
  ])('%s', async (_, spec, status, health, message) => {
    const [data] = objectsIn(codeBlock('docs/installing.md', 'resource.customizations.health'));
    const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'argocd-cm' }, data };
    const site = file('site.json', { ...website('shop', 'site', spec, { generation: 2 }), status });
    const output = await outputOf(
      ARGOCD!,
      [
        'admin',
        'settings',
        'resource-overrides',
        'health',
        site,
        '--argocd-cm-path',
        file('cm.json', settings),
      ],
      { env: { HOME: dir, KUBECONFIG: '/dev/null' } },
    );
    expect(output).toContain(`STATUS: ${health}\nMESSAGE: ${message}`);
  });
});
