import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { cli, fromRoot, outputOf } from '../support/index.js';
import { indexed, objectsIn } from '../support/tools.js';

const dist = mkdtempSync(join(tmpdir(), 'gitops-'));
const objectsOf = (name: string) => objectsIn(readFileSync(join(dist, `${name}.k8s.yaml`), 'utf8'));

beforeAll(() =>
  outputOf(fromRoot('node_modules/.bin/cdk8s'), ['synth', '--no-check-upgrade', '--output', dist], {
    cwd: fromRoot('examples/gitops'),
  }),
);
afterAll(() => rmSync(dist, { recursive: true }));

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
