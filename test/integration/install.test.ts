// The tests of this file follow one installation from start to end, and so run in order.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from '@jest/globals';
import {
  eventually,
  fromRoot,
  kinds,
  OPERATOR_USER,
  outputOf,
  useCluster,
  website,
  WEBSITE,
} from '../support/index.js';
import { codeBlock, indexed, objectsIn, objectsInFile } from '../support/tools.js';

const NAME = 'website-operator';
const MANIFEST = `dist/${NAME}.k8s.yaml`;
const DOCS = 'docs/installing.md';
const cluster = useCluster({ dist: false, controllerManager: false, readyPods: true });

const install = () => cluster.kubectl(['apply', '--warnings-as-errors', '-f', fromRoot(MANIFEST)]);
const runFromDocs = (fragment: string) =>
  outputOf('sh', ['-ec', codeBlock(DOCS, fragment)], {
    cwd: fromRoot('.'),
    env: {
      KUBECONFIG: cluster.kubeconfig,
      KUBECACHEDIR: join(cluster.dir, 'kubectl-cache'),
      PATH: cluster.assets + delimiter + process.env.PATH,
    },
  });

async function may(user: string, verb: string, path: string, namespace = 'default') {
  const [group, resource, subresource] = path.split('/');
  const review: any = await cluster.client.request(
    'POST',
    '/apis/authorization.k8s.io/v1/subjectaccessreviews',
    {
      spec: { user, resourceAttributes: { namespace, verb, group, resource, subresource } },
    },
  );
  return review.status.allowed;
}

test('plain kubectl apply installs it, and its two pods pass restricted Pod Security', async () => {
  await install();
  await cluster.kubectl(['wait', '--for=condition=Established', 'crd/websites.example.com']);
  // Only now, since a garbage collector that is running takes up to 30 s to notice a new CRD.
  await cluster.startComponent('kube-controller-manager');
  await eventually(async () => (await cluster.client.list(kinds.Pod, NAME)).length === 2);
  const namespace = JSON.parse(await cluster.kubectl(['get', 'namespace', NAME, '-o=json']));
  expect(namespace.metadata.labels['pod-security.kubernetes.io/enforce']).toBe('restricted');
  await eventually(async () => {
    const budget = await cluster.client.get(kinds.PodDisruptionBudget, NAME, NAME);
    expect(budget.status).toMatchObject({ expectedPods: 2, disruptionsAllowed: 1 });
  });
});

test('applying it again, from the client or on the server, changes nothing', async () => {
  const specs = () => cluster.kubectl(['get', '-f', fromRoot(MANIFEST), '-o=jsonpath={.items[*].spec}']);
  const before = await specs();
  expect(before).toContain('--leader-elect');
  await install();
  await cluster.kubectl(['apply', '--server-side', '-f', fromRoot(MANIFEST)]);
  expect(await specs()).toBe(before);
});

test('kustomize gives the same objects, and the documented overlay sets the image', async () => {
  const built = objectsIn(await cluster.kubectl(['kustomize', fromRoot('dist')]));
  expect(indexed(built)).toEqual(indexed(objectsInFile(MANIFEST)));

  const overlay = join(cluster.dir, 'deploy');
  mkdirSync(overlay);
  cpSync(fromRoot('dist'), join(cluster.dir, 'dist'), { recursive: true });
  writeFileSync(join(overlay, 'kustomization.yaml'), codeBlock(DOCS, '../dist'));
  const applied = await cluster.kubectl(['apply', '--dry-run=server', '-k', overlay, '-o=json']);
  const deployment = JSON.parse(applied).items.find(({ kind }: any) => kind === 'Deployment');
  expect(deployment.spec.template.spec.containers[0].image).toMatch(/^registry\.example\.com\/platform\//);
});

test('admin and edit write sites but not their status, and view only reads', async () => {
  const namespace = await cluster.namespace();
  const requests = [
    'list ',
    'create ',
    'patch ',
    'delete ',
    'patch /scale',
    'patch /status',
    'update /status',
  ];
  const writer = requests.slice(0, 5);
  for (const [role, expected] of Object.entries({ admin: writer, edit: writer, view: ['list '] })) {
    await cluster.kubectl([
      'create',
      'rolebinding',
      role,
      `--clusterrole=${role}`,
      `--user=${role}`,
      '-n',
      namespace,
    ]);
    await eventually(async () => {
      const allowed = [];
      for (const request of requests) {
        const [verb, subresource] = request.split(' ');
        if (await may(role, verb!, `example.com/websites${subresource}`, namespace)) allowed.push(request);
      }
      expect(allowed).toEqual(expected);
    });
    expect(await may(role, 'list', 'example.com/websites', 'default')).toBe(false);
  }
});

test.each([
  ['create', 'apps/deployments', true],
  ['get', '/secrets', false],
  ['list', '/secrets', false],
  ['create', '/pods', false],
  ['create', '/pods/exec', false],
  ['patch', 'example.com/websites', false],
  ['delete', 'example.com/websites', false],
  ['create', 'rbac.authorization.k8s.io/rolebindings', false],
  ['update', 'coordination.k8s.io/leases', false],
])('the operator may %s %s in a namespace of sites: %s', async (verb, path, allowed) => {
  expect(await may(OPERATOR_USER, verb, path)).toBe(allowed);
});

test('the security page lists exactly the permissions that are shipped', () => {
  const page = readFileSync(fromRoot('docs/security.md'), 'utf8');
  const documented = [...page.matchAll(/^\| (`.*?) +\| ([a-z, ]+?) +\|/gm)].flatMap(([, resources, verbs]) =>
    [...resources!.matchAll(/`(.+?)`/g)].map(([, resource]) => `${resource}: ${verbs}`),
  );
  const shipped = objectsInFile(MANIFEST)
    .filter(({ rules, metadata }) => rules && !/-(edit|view)$/.test(metadata.name))
    .flatMap(({ rules }) => rules.map((rule: any) => `${rule.resources}: ${rule.verbs.join(', ')}`));
  expect(documented.sort()).toEqual(shipped.sort());
});

test('the documented ways to uninstall keep the sites, and then the workloads', async () => {
  const namespace = await cluster.namespace();
  const site = await cluster.client.create(website(namespace, 'kept'));
  const workload = async () => {
    const { metadata } = await cluster.client.get(kinds.Deployment, namespace, 'kept-deployment');
    return { uid: metadata.uid, generation: metadata.generation, deleted: metadata.deletionTimestamp };
  };
  const first = await cluster.startOperator();
  await cluster.ready(site);
  const before = await workload();
  await first.stop();

  await runFromDocs('--selector');
  const left = await cluster.kubectl(['get', '-f', fromRoot(MANIFEST), '--ignore-not-found', '-o=name']);
  expect(left.trim().split('\n')).toEqual([
    `namespace/${NAME}`,
    'customresourcedefinition.apiextensions.k8s.io/websites.example.com',
  ]);
  expect((await cluster.client.get(WEBSITE, namespace, 'kept')).metadata.uid).toBe(site.metadata.uid);

  await install();
  const second = await cluster.startOperator();
  await cluster.ready(await cluster.client.create(website(namespace, 'added')));
  expect(await workload()).toEqual(before);
  await second.stop();

  await runFromDocs('--selector');
  await runFromDocs('--cascade=orphan');
  expect(await cluster.kubectl(['get', 'crd', '-o=name'])).toBe('');
  const orphan = await cluster.client.get(kinds.Deployment, namespace, 'kept-deployment');
  expect(orphan.metadata.ownerReferences).toBeUndefined();
  expect(await workload()).toEqual(before);
});
