import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { toYaml, validate, webSite } from '../../lib/index.js';
import { findBinaries } from '../../sandbox/index.js';
import { fromRoot, outputOf, website } from '../support/index.js';
import { codeBlock, objectsIn, useFolder } from '../support/tools.js';

const root = useFolder('kustomize');

/** Writes the files, with the Component beside them as `website`, and gives what kubectl builds of `folder`. */
async function build(files: Record<string, string | object[]>, folder = '.') {
  const dir = mkdtempSync(join(root, 'app-'));
  cpSync(fromRoot('dist/kustomize'), join(dir, 'website'), { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), typeof content === 'string' ? content : toYaml(content));
  }
  const kubectl = join(await findBinaries({ controllerManager: false }), 'kubectl');
  const objects = objectsIn(await outputOf(kubectl, ['kustomize', join(dir, folder)]));
  return (kind: string) => objects.find((object) => object.kind === kind);
}

const NAMES = {
  ConfigMap: 'settings',
  Secret: 'keys',
  PersistentVolumeClaim: 'data',
  ServiceAccount: 'robot',
  PriorityClass: 'important',
};

/** A spec that names an object or an image in every place where one can. */
function specWith(names: typeof NAMES, image: string) {
  const { ConfigMap: configMap, Secret: secret, PersistentVolumeClaim: claim } = names;
  const sources = [
    { configMap },
    { secret },
    { persistentVolumeClaim: claim },
    { volume: { configMap: { name: configMap } } },
    { volume: { secret: { secretName: secret } } },
    { volume: { persistentVolumeClaim: { claimName: claim } } },
    {
      volume: { projected: { sources: [{ configMap: { name: configMap } }, { secret: { name: secret } }] } },
    },
    { volume: { csi: { driver: 'example.org', nodePublishSecretRef: { name: secret } } } },
    // These only look like references, and must stay.
    { emptyDir: NAMES.ConfigMap },
    { volume: { name: NAMES.Secret, emptyDir: {} } },
    { secret: 'made-elsewhere' },
  ];
  const container = {
    image,
    env: [
      { name: 'A', valueFrom: { configMapKeyRef: { name: configMap, key: NAMES.ConfigMap } } },
      { name: 'B', valueFrom: { secretKeyRef: { name: secret, key: NAMES.Secret } } },
    ],
    envFrom: [{ configMapRef: { name: configMap } }, { secretRef: { name: secret } }],
    mounts: sources.map((source, index) => ({ path: `/${index}`, ...source })),
  };
  return {
    ...container,
    initContainers: [{ name: 'first', ...container }],
    sidecars: [
      { name: 'beside', ...container },
      { name: 'other', image: 'other:1' },
    ],
    beforeRollout: { image },
    imagePullSecrets: [{ name: secret }],
    serviceAccountName: names.ServiceAccount,
    priorityClassName: names.PriorityClass,
    content: { configMap },
    expose: { hosts: ['example.org'], tls: { secretName: secret } },
  };
}

const resources = [
  { ...website('', 'shop', specWith(NAMES, 'shop:1')), metadata: { name: 'shop' } },
  { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: NAMES.PersistentVolumeClaim } },
  { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: NAMES.ServiceAccount } },
  { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: NAMES.PriorityClass } },
];
const base = {
  resources: ['objects.yaml'],
  configMapGenerator: [{ name: NAMES.ConfigMap, literals: ['a=b'] }],
  secretGenerator: [{ name: NAMES.Secret, literals: ['a=b'] }],
};
const overlay = {
  resources: ['../base'],
  namespace: 'live',
  namePrefix: 'live-',
  images: [{ name: 'shop', newName: 'example.org/shop', newTag: '2' }],
  replicas: [{ name: 'shop', count: 3 }],
};
const component = { components: ['../website'] };

test.each([
  ['the base', component, {}],
  ['the overlay', {}, component],
  ['both', component, component],
])('with the Component in %s, names, images and replicas reach every field', async (_, inBase, inOverlay) => {
  const find = await build(
    {
      'base/objects.yaml': resources,
      'base/kustomization.yaml': [{ ...base, ...inBase }],
      'overlay/kustomization.yaml': [{ ...overlay, ...inOverlay }],
    },
    'overlay',
  );
  const names: any = Object.fromEntries(Object.keys(NAMES).map((kind) => [kind, find(kind).metadata.name]));
  expect(names).toMatchObject({
    ConfigMap: expect.stringMatching(/^live-settings-\w+$/),
    ServiceAccount: 'live-robot',
  });
  expect(find('WebSite').spec).toEqual({ ...specWith(names, 'example.org/shop:2'), replicas: 3 });
  expect(validate(webSite, find('WebSite'))).toMatchObject({ valid: true });
});

test('the example in the docs does what they say', async () => {
  const find = await build({
    'kustomization.yaml': codeBlock('docs/gitops.md', 'configMapGenerator'),
    'site.yaml': codeBlock('docs/gitops.md', 'configMapRef'),
  });
  expect(find('WebSite').spec).toEqual({
    image: 'registry.example.org/shop:1.4.2',
    replicas: 3,
    envFrom: [{ configMapRef: { name: find('ConfigMap').metadata.name } }],
  });
});
