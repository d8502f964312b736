import { beforeAll } from '@jest/globals';
import { toYaml } from '../../lib/index.js';
import { cli, type Cluster, website } from './index.js';
import { codeBlock, objectsIn } from './tools.js';

export const REVIEWER = 'system:serviceaccount:default:preview';
export const NO_DIFFERENCE = { code: 0, stdout: '', stderr: '' };

/** The site's manifest with another spec. */
export const edited = (site: any, spec: object, metadata = {}) =>
  website(site.metadata.namespace, site.metadata.name, spec, metadata);

export type Reviewer = ReturnType<typeof useReviewer>;

/** Runs `diff` as `REVIEWER`, who has exactly the permissions that the docs give. */
export function useReviewer(cluster: Cluster) {
  let kubeconfig: string;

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
    kubeconfig = await cluster.kubeconfigFor('default', 'preview');
  });

  const diff = (objects: object | object[], KUBECONFIG = kubeconfig, ...flags: string[]) =>
    cli(['diff', '-f', '-', ...flags], { input: toYaml([objects].flat()), env: { KUBECONFIG } });
  const apply = (object: object) => cluster.kubectl(['apply', '-f', '-'], { input: toYaml([object]) });

  /** A Ready site in a namespace of its own, made by `kubectl apply`. */
  async function settled(spec: object = {}) {
    const site = website(await cluster.namespace(), 'shop', spec);
    await apply(site);
    await cluster.ready(site);
    return site;
  }

  return { kubeconfig: () => kubeconfig, diff, apply, settled };
}
