import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { toYaml } from '../../lib/index.js';
import { awkwardText } from '../support/awkward-text.js';
import { cli, createQuota, eventually, fromRoot, kinds, useCluster, website } from '../support/index.js';
import { fullSpec } from '../support/site-cases.js';
import { codeBlock, objectsIn, objectsInFile } from '../support/tools.js';

const cluster = useCluster();
const REVIEWER = 'system:serviceaccount:default:preview';
let reviewerConfig: string;

// diff runs with exactly the permissions that the docs give.
beforeAll(async () => {
  const subject = { kind: 'ServiceAccount', name: 'preview', namespace: 'default' };
  const [role] = objectsIn(codeBlock('docs/gitops.md', 'kind: ClusterRole'));
  await cluster.install(
    role,
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'preview', namespace: 'default' } },
    {
      apiVersion: role.apiVersion,
      kind: 'ClusterRoleBinding',
      metadata: { name: 'preview' },
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: role.kind, name: role.metadata.name },
      subjects: [subject],
    },
  );
  reviewerConfig = await cluster.kubeconfigFor('default', 'preview');
  await cluster.startOperator();
});

const diff = (objects: object | object[], KUBECONFIG = reviewerConfig, ...flags: string[]) =>
  cli(['diff', '-f', '-', ...flags], { input: toYaml([objects].flat()), env: { KUBECONFIG } });
const NO_DIFFERENCE = { code: 0, stdout: '', stderr: '' };
const changedLines = (stdout: string) =>
  stdout.match(/^[-+](?!-- |\+\+ ).*/gm)?.map((l) => l.replace(/\s+/, ' '));
const apply = (object: object) => cluster.kubectl(['apply', '-f', '-'], { input: toYaml([object]) });
const childOf = (site: any, kind: any, suffix: string) =>
  cluster.client.get(kind, site.metadata.namespace, `${site.metadata.name}-${suffix}`);
const edited = (site: any, spec: object, metadata = {}) =>
  website(site.metadata.namespace, site.metadata.name, spec, metadata);

const observed = (site: any) =>
  eventually(async () => {
    const { metadata, status } = await cluster.client.get(site, site.metadata.namespace, site.metadata.name);
    return status.observedGeneration === metadata.generation;
  });

async function settled(spec: object = {}) {
  const site = website(await cluster.namespace(), 'shop', spec);
  await apply(site);
  await cluster.ready(site);
  return site;
}

describe('diff', () => {
  test.concurrent('shows creations without server noise, and is empty once they are made', async () => {
    const site = website(await cluster.namespace(), 'shop', { resources: { limits: { cpu: '0.5' } } });
    const { code, stdout, stderr } = await diff(site);
    expect([code, stderr]).toEqual([1, '']);
    expect(stdout).toMatch(
      /^--- \/dev\/null\n\+\+\+ next\/.*\/Deployment.apps\/shop-deployment\n@@ -0,0 \+1,/,
    );
    expect(stdout).toContain('cpu: 500m');
    expect(stdout).not.toMatch(/uid|resourceVersion|managedFields|Timestamp|generation|status:|clusterIPs?:/);
    expect(stdout).not.toContain('\x1b');

    await apply(site);
    await cluster.ready(site);
    expect(await diff(site)).toEqual(NO_DIFFERENCE);
    const exported = await cluster.kubectl(['get', 'ws', '-n', site.metadata.namespace, '-o', 'yaml']);
    expect(await cli(['diff', '-f', '-', '--kubeconfig', reviewerConfig], { input: exported })).toEqual(
      NO_DIFFERENCE,
    );
  });

  test.concurrent('shows changes and prunes', async () => {
    const site = await settled({ replicas: 2, content: { files: { 'index.html': 'old' } } });
    const { code, stdout } = await diff(
      edited(site, { image: 'httpd:2', content: { files: { 'index.html': 'new' } } }),
    );
    expect(code).toBe(1);
    expect(changedLines(stdout)).toEqual(
      expect.arrayContaining([
        '- replicas: 2',
        '+ replicas: 1',
        expect.stringMatching(/^\+.*image: httpd:2/),
      ]),
    );
    expect(stdout).toMatch(/^--- live.*PodDisruptionBudget.policy\/shop-pdb\n\+\+\+ \/dev\/null$/m);
    expect(stdout).toMatch(/^# ConfigMap .* would be pruned once nothing uses it\n--- live/m);
  });

  test.concurrent('is empty for a site that an autoscaler has scaled, from inside or outside', async () => {
    const inside = await settled({ autoscaling: { minReplicas: 2, maxReplicas: 20 } });
    expect(await diff(inside)).toEqual(NO_DIFFERENCE);
    await cluster.kubectl([
      'scale',
      'deploy/shop-deployment',
      '--replicas=4',
      '-n',
      inside.metadata.namespace,
    ]);
    expect(await diff(inside)).toEqual(NO_DIFFERENCE);
    const { stdout } = await diff(edited(inside, { ...inside.spec, image: 'httpd:2' }));
    expect(changedLines(stdout)?.join()).toMatch(/^(?!.*replicas).*httpd:2/);

    const outside = await settled();
    await cluster.kubectl(['scale', 'ws/shop', '--replicas=3', '-n', outside.metadata.namespace]);
    await cluster.ready(outside);
    expect(await diff(outside)).toEqual(NO_DIFFERENCE);
    expect(changedLines((await diff(edited(outside, { replicas: 2 }))).stdout)).toEqual([
      '- replicas: 3',
      '+ replicas: 2',
    ]);
  });

  test.concurrent('is empty for a suspended site, and shows the repairs that lifting it brings', async () => {
    const site = await settled();
    await cluster.client.patch(site, { spec: { suspend: true } });
    await observed(site);
    await cluster.client.patch(await childOf(site, kinds.Service, 'service'), [
      { op: 'replace', path: '/spec/ports/0/port', value: 81 },
    ]);
    expect(await diff(site)).toEqual({ ...NO_DIFFERENCE, stderr: expect.stringContaining('is suspended') });
    const { stdout } = await diff(edited(site, { suspend: false }));
    expect(changedLines(stdout)).toEqual(['- port: 81', '+ port: 80']);
  });

  test.concurrent('reports a name conflict, and what adoption would do instead', async () => {
    const site = website(await cluster.namespace(), 'shop');
    const labels = { app: 'shop' };
    const container = { name: 'web', image: 'nginx:1', env: [{ name: 'OLD', value: 'x' }] };
    await cluster.client.create({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'shop-deployment', namespace: site.metadata.namespace },
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [container] } },
      },
    });
    expect(await diff(site)).toEqual({
      code: 2,
      stdout: expect.stringMatching(
        /^# WebSite .*\/shop: NameConflict: Deployment shop-deployment already exists.*\n$/,
      ),
      stderr: expect.stringContaining('NameConflict'),
    });

    const adopting = edited(site, {}, { annotations: { 'example.com/adopt': 'true' } });
    const { code, stdout } = await diff(adopting);
    expect([code, stdout]).toEqual([
      1,
      expect.stringContaining('# Deployment shop-deployment would be adopted'),
    ]);
    expect(changedLines(stdout)).toContain('- - name: OLD');
    await apply(adopting);
    await cluster.ready(adopting);
    expect(JSON.stringify((await childOf(site, kinds.Deployment, 'deployment')).spec)).not.toContain('OLD');
    expect(await diff(adopting)).toEqual(NO_DIFFERENCE);

    // Without the annotation the operator would refuse, and write no child.
    const refused = await diff(edited(site, { replicas: 2 }));
    expect([refused.code, refused.stdout]).toEqual([2, expect.stringMatching(/^# .*SelectorImmutable.*\n$/)]);
  });

  test.concurrent('shows the children of a site whose namespace does not exist yet', async () => {
    expect(await diff(website('not-yet', 'shop'))).toEqual({
      code: 1,
      stdout: expect.stringContaining('+++ next/not-yet/Service/shop-service'),
      stderr: expect.stringContaining('does not exist yet'),
    });
  });

  test.concurrent("uses the context's namespace, and names a kind that is not installed", async () => {
    const { code, stdout } = await diff(
      website('', 'shop', { expose: { hosts: ['a.example.org'], gateway: { name: 'g' } } }),
    );
    expect(code).toBe(2);
    expect(stdout).toContain('# WebSite default/shop: KindNotInstalled: The cluster has no HTTPRoute');
    expect(stdout).toContain('+++ next/default/Service/shop-service');
  });

  test.concurrent("gives the server's words for a child that it would refuse", async () => {
    const namespace = await cluster.namespace();
    await createQuota(cluster.client, namespace, 'none', { services: 0 });
    const { code, stdout } = await diff(website(namespace, 'shop'));
    expect([code, stdout]).toEqual([
      2,
      expect.stringMatching(/Forbidden: Service shop-service: .*exceeded quota/),
    ]);
  });

  test.concurrent('shows a child that must be replaced as such', async () => {
    const site = await settled({ content: { files: { 'index.html': 'ours' } }, suspend: false });
    await apply(edited(site, { ...site.spec, suspend: true }));
    await observed(site);
    const query = { labelSelector: 'example.com/website' };
    const [content] = await cluster.client.list(kinds.ConfigMap, site.metadata.namespace, query);
    await cluster.client.delete(content);
    const { name, namespace, labels, ownerReferences } = content.metadata;
    const metadata = { name, namespace, labels, ownerReferences };
    await cluster.client.create({ ...content, metadata, immutable: true, data: { other: 'theirs' } });
    const { code, stdout, stderr } = await diff(site);
    expect([code, stdout, stderr]).toEqual([
      1,
      expect.stringContaining('would be deleted and created again'),
      '',
    ]);
    expect(changedLines(stdout)).toEqual(
      expect.arrayContaining(['- other: theirs', expect.stringMatching(/^\+.*: ours/)]),
    );
  });

  test.concurrent('shows that children made without the operator would be adopted in place', async () => {
    const site = website(await cluster.namespace(), 'shop');
    const rendered = await cli(['render', '-f', '-'], { input: toYaml([site]) });
    await cluster.kubectl(['apply', '-f', '-'], { input: rendered.stdout });
    const before = await childOf(site, kinds.Deployment, 'deployment');
    const { stdout } = await diff(site);
    expect(stdout.match(/would be adopted/g)).toHaveLength(2);
    expect(stdout).not.toMatch(/^-[^-]/m);
    await apply(site);
    await cluster.ready(site);
    const { metadata, spec } = await childOf(site, kinds.Deployment, 'deployment');
    expect([metadata.uid, spec]).toEqual([before.metadata.uid, before.spec]);
  });

  test.concurrent('says which permission it lacks', async () => {
    const namespace = await cluster.namespace();
    expect(await diff(website(namespace, 'shop'), await cluster.kubeconfigFor(namespace, 'default'))).toEqual(
      {
        code: 2,
        stdout: '',
        stderr: expect.stringMatching(/^.*cannot get resource "websites".*\ndiff writes nothing.*\n$/),
      },
    );
  });
});

describe('diff fails for what would stall', () => {
  const inNamespace = (namespace: string, kind: string, rest: object, name = 'limits') => ({
    apiVersion: 'v1',
    kind,
    metadata: { name, namespace },
    ...rest,
  });
  async function setQuota(namespace: string, hard: object, used: object) {
    const quota = await createQuota(cluster.client, namespace, 'limits', hard);
    await eventually(async () =>
      expect((await cluster.client.get(quota, namespace, 'limits')).status.used).toMatchObject(used),
    );
  }
  const verdict = async (...args: Parameters<typeof diff>) => {
    const { code, stdout } = await diff(...args);
    return [code, ...(stdout.match(/^# WebSite \S+: .*/gm) ?? [])];
  };
  const stalls = (words: RegExp) => [2, expect.stringMatching(words)];
  /** Credentials that have a ClusterRole in one namespace, and nothing else. */
  async function boundTo(role: string, namespace: string) {
    const account = `--serviceaccount=${namespace}:default`;
    await cluster.kubectl(['create', 'rolebinding', role, `--clusterrole=${role}`, account, '-n', namespace]);
    return cluster.kubeconfigFor(namespace, 'default');
  }

  test.concurrent("under Pod Security, and passes on the server's warnings", async () => {
    const namespace = await cluster.namespace();
    const level = (mode: string) =>
      cluster.kubectl(['label', 'ns', namespace, `pod-security.kubernetes.io/${mode}=restricted`]);
    const site = website(namespace, 'shop', { beforeRollout: { command: ['true'] } });
    await level('warn');
    expect(await diff(site)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^warning: WebSite \S+: would violate PodSecurity "restricted:latest"/),
    });
    await level('enforce');
    expect(await verdict(site)).toEqual([
      2,
      expect.stringMatching(/PodSecurityRefused: Job shop-before-.*violates PodSecurity/),
      expect.stringMatching(/PodSecurityRefused: Deployment shop-deployment: .*violates PodSecurity/),
    ]);

    await apply(edited(site, {}));
    await cluster.waitFor(site, 'Stalled', { reason: 'PodSecurityRefused' });
    expect(await verdict(edited(site, {}))).toEqual(stalls(/PodSecurityRefused/));
    expect(await verdict(edited(site, { security: { profile: 'Restricted' } }))).toEqual([1]);
  });

  test.concurrent('under a LimitRange, and a quota that all the pods of all the sites share', async () => {
    const namespace = await cluster.namespace();
    const limits = [{ type: 'Container', max: { cpu: '1' }, default: { cpu: '500m' } }];
    await cluster.client.create(inNamespace(namespace, 'LimitRange', { spec: { limits } }));
    await setQuota(namespace, { 'limits.cpu': '1500m' }, { 'limits.cpu': '0' });
    const site = (name: string, spec: object) => website(namespace, name, spec);
    expect(await verdict(site('a', { resources: { limits: { cpu: '1200m' } } }))).toEqual(
      stalls(/PodRefused: .*maximum cpu usage per Container is 1/),
    );
    expect(await verdict(site('a', { replicas: 3 }))).toEqual([1]);
    expect(await verdict([site('a', { replicas: 3 }), site('b', {})])).toEqual([
      ...stalls(/a: QuotaExceeded: .*requested: limits.cpu=1500m.*Other changes .* limits.cpu=500m/),
      expect.stringContaining('b: QuotaExceeded'),
    ]);
  });

  test.concurrent('in a full quota, but only if the site needs room', async () => {
    const site = await settled({ replicas: 2 });
    const { namespace } = site.metadata;
    await setQuota(namespace, { pods: '2' }, { pods: '2' });
    expect(await diff(site)).toEqual(NO_DIFFERENCE);
    const renamed = website(namespace, 'store', site.spec);
    expect(await verdict(renamed, reviewerConfig, '--prune')).toEqual([1]);
    expect(await verdict(edited(site, { replicas: 3 }))).toEqual(stalls(/QuotaExceeded/));

    const surging = edited(site, { replicas: 2, image: 'httpd:2' });
    expect(await verdict(surging)).toEqual(stalls(/QuotaExceeded: .*room for a new pod/));
    await apply(surging);
    await cluster.waitFor(site, 'Stalled', { reason: 'QuotaExceeded' });
    expect(await verdict(surging)).toEqual(stalls(/QuotaExceeded/));
    expect(await verdict(site)).toEqual([1]);
    const inPlace = edited(site, { ...surging.spec, image: 'httpd:3', rollout: { maxUnavailable: 1 } });
    expect(await verdict(inPlace)).toEqual([1]);
  });

  test.concurrent('without its service account, unless the files bring that along', async () => {
    const site = website(await cluster.namespace(), 'shop', { serviceAccountName: 'shop' });
    expect(await verdict(site)).toEqual(stalls(/PodRefused: .*serviceaccount "shop" not found/));
    const account = inNamespace(site.metadata.namespace, 'ServiceAccount', {}, 'shop');
    expect(await verdict([site, account])).toEqual([1]);
  });

  test.concurrent('since it is stalled already, unless the change reaches the cause', async () => {
    const site = website(await cluster.namespace(), 'shop', { rollout: { deadlineSeconds: 10 } });
    cluster.holdPods(site.metadata.namespace);
    await apply(site);
    await cluster.waitFor(site, 'Stalled');
    expect(await verdict(site)).toEqual(stalls(/ProgressDeadlineExceeded/));
    expect(await verdict(edited(site, { ...site.spec, replicas: 2 }))).toEqual(stalls(/ProgressDeadline/));
    expect(await diff(edited(site, { ...site.spec, image: 'httpd:2' }))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('is Stalled now, which this change may mend'),
    });
  });

  test.concurrent('and says what it may not check', async () => {
    const namespace = await cluster.namespace();
    const [role] = objectsIn(codeBlock('docs/gitops.md', 'kind: ClusterRole'));
    await cluster.client.create({ ...role, metadata: { name: 'no-pods' }, rules: role.rules.slice(0, 2) });
    expect(await diff(website(namespace, 'shop'), await boundTo('no-pods', namespace))).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/may not create pods.*\n.*may not list resourcequotas\n$/),
    });
  });

  test.concurrent("with only a namespace's edit role, and goes on past other namespaces", async () => {
    const site = await settled();
    const editor = await boundTo('edit', site.metadata.namespace);
    expect(await diff(site, editor, '--prune')).toEqual(NO_DIFFERENCE);
    const routed = edited(site, {
      replicas: 2,
      expose: { hosts: ['a.example.org'], gateway: { name: 'g' } },
    });
    expect(await diff(routed, editor)).toEqual({
      code: 1,
      stdout: expect.stringMatching(/\+ {2}replicas: 2[^]*# HTTPRoute .* is shown as rendered/),
      stderr: expect.stringMatching(/^.*you may not read or write httproutes\n$/),
    });
    expect(await diff(edited(site, { expose: {} }), editor)).toEqual({
      code: 1,
      stdout: expect.stringContaining('# WebSite shop would be applied'),
      stderr: expect.stringMatching(/^.*you may not list websiteclasses\n$/),
    });
    expect(
      await diff([website('new-team', 'blog'), edited(site, { replicas: 2 })], editor, '--prune'),
    ).toEqual({
      code: 2,
      stdout: expect.stringContaining('+  replicas: 2'),
      stderr: expect.stringMatching(
        /^WebSite new-team\/blog was not checked: .*\n.*websites in new-team was not/,
      ),
    });
  });
});

test.concurrent(
  'diff --prune shows the sites that the files no longer hold, with their children',
  async () => {
    const kept = await settled();
    const { namespace } = kept.metadata;
    await cluster.ready(await cluster.client.create(website(namespace, 'blog')));
    const deleted = async (objects: object[], ...flags: string[]) => {
      const { code, stdout } = await diff(objects, reviewerConfig, ...flags);
      return [
        code,
        ...[...stdout.matchAll(/^--- live\/.*\/(.*)\n\+\+\+ \/dev\/null/gm)].map(([, name]) => name).sort(),
      ];
    };
    expect(await deleted([kept])).toEqual([0]);
    expect(await deleted([kept], '--prune')).toEqual([1, 'blog', 'blog-deployment', 'blog-service']);
    expect(await deleted([], '--prune', '-n', namespace)).toEqual(
      expect.arrayContaining([1, 'blog', 'shop']),
    );
    expect(await deleted([], '--prune')).toEqual([2]);
  },
);

test('diff has written nothing', () => {
  expect(cluster.requests({ user: REVIEWER, verb: 'patch' }).length).toBeGreaterThan(0);
  expect(cluster.writes({ user: REVIEWER })).toEqual([]);
});

describe("render's output, applied by kubectl, is what the operator makes", () => {
  const awkward = website('', 'awkward', {
    args: awkwardText,
    env: awkwardText.map((value, i) => ({ name: `V${i}`, value })),
    podAnnotations: { on: 'off', '0755': '0o755', '1e3': '0X1F', y: '\tn\n', constructor: '{{ x }}' },
    content: { files: Object.fromEntries(awkwardText.slice(-64).map((text, i) => [`0x${i}`, text])) },
  });
  const examples = readdirSync(fromRoot('examples/sites'))
    .filter((name) => name.endsWith('.yaml'))
    .flatMap((name) => objectsInFile(`examples/sites/${name}`))
    .filter(({ kind }) => kind === 'WebSite');
  const gatewayCrds =
    process.env.UPSTREAM_CRDS && join(process.env.UPSTREAM_CRDS, 'gateway-api/httproutes.yaml');
  const hasGateways = Boolean(gatewayCrds && existsSync(gatewayCrds));
  beforeAll(async () => void (hasGateways && (await cluster.install(gatewayCrds!))));

  /** All but what the server allocates, and the replica count where an autoscaler is in charge of it. */
  const comparable = ({ metadata, status, spec, ...rest }: any, autoscaled: boolean) => {
    const annotations = {
      ...metadata.annotations,
      'deployment.kubernetes.io/revision': undefined,
      'kubectl.kubernetes.io/last-applied-configuration': undefined,
    };
    const varying = {
      clusterIP: undefined,
      clusterIPs: undefined,
      ...(autoscaled && { replicas: undefined }),
    };
    const object = { ...rest, labels: metadata.labels, annotations, spec: { ...spec, ...varying } };
    // A Job selects its pods by its own uid.
    return JSON.parse(JSON.stringify(object).replaceAll(metadata.uid, 'its uid'));
  };

  async function compare(example: any, format: string) {
    const [operated, rendered] = [await cluster.namespace(), await cluster.namespace()];
    const site = { ...example, metadata: { ...example.metadata, namespace: operated } };
    await cluster.client.create(site);
    const input = JSON.stringify({ ...example, metadata: { ...example.metadata, namespace: undefined } });
    const { stdout } = await cli(['render', '-f', '-', '-n', rendered, '-o', format], { input });
    const applied = JSON.parse(await cluster.kubectl(['apply', '-f', '-', '-o', 'json'], { input: stdout }));

    await eventually(async () => {
      const live = await cluster.client.get(site, operated, site.metadata.name);
      // No container runs here, so a Job that the site waits for is ended by hand.
      for (const pod of await cluster.client.list(kinds.Pod, operated, { labelSelector: 'job-name' })) {
        await cluster.client.patch(
          pod,
          { status: { phase: 'Succeeded', conditions: null, containerStatuses: null } },
          { subresource: 'status' },
        );
      }
      expect(live.status.inventory).toHaveLength(applied.items.length);
    });
    for (const child of applied.items) {
      const made = await cluster.client.get(child, operated, child.metadata.name);
      expect(comparable(child, site.spec.autoscaling)).toEqual(comparable(made, site.spec.autoscaling));
    }
  }

  for (const site of [...examples, website('', 'every-field', fullSpec), awkward]) {
    const run = site.spec.expose?.gateway && !hasGateways ? test.skip : test.concurrent;
    run(`for ${site.metadata.name}`, () => compare(site, 'yaml'));
  }
  test.concurrent('as JSON too', () => compare(awkward, 'json'));
});
