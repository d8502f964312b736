import { readdirSync } from 'node:fs';
import { beforeAll, expect, test } from '@jest/globals';
import { validate, webSite } from '../../lib/index.js';
import { fromRoot, useCluster, website } from '../support/index.js';
import { siteCases } from '../support/site-cases.js';

const cluster = useCluster({ controllerManager: false });
let namespace: string;
beforeAll(async () => void (namespace = await cluster.namespace()));

const siteOf = (spec: object) => ({ ...website(namespace, 'site'), spec });
const tryCreate = (object: any) => cluster.client.create(object, { dryRun: true });

test.each(siteCases.filter(({ field }) => !field))(
  'accepts $name, and its children too',
  async ({ spec }) => {
    const { children } = validate(webSite, await tryCreate(siteOf(spec))) as any;
    for (const child of children.filter(({ kind }: any) => kind !== 'HTTPRoute')) await tryCreate(child);
  },
);

test.each(siteCases.filter(({ field }) => field))('refuses $name', async ({ spec, field, refused }) => {
  const error = await tryCreate(siteOf(spec)).catch((error) => error);
  expect(error.code).toBe(422);
  expect(error.message).toContain(field);
  expect(error.message).toContain(refused);
});

test.each(readdirSync(fromRoot('examples/sites')))('kubectl applies the example %s', async (file) => {
  const output = await cluster.kubectl([
    'apply',
    '--dry-run=server',
    '-n',
    namespace,
    '-f',
    fromRoot(`examples/sites/${file}`),
  ]);
  expect(output).toMatch(/^website\.example\.com\/\S+ created/m);
});

test('kubectl explain describes a nested field', async () => {
  expect(await cluster.kubectl(['explain', 'ws.spec.expose.gateway.scheme'])).toContain(
    'only sets status.url',
  );
});
