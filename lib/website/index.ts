import { defineResource } from '../resource/define.js';
import { valueAt } from '../resource/json.js';
import { kinds } from '../resource/kinds.js';
import { Manifest } from '../resource/manifest.js';
import { childName, labelValue } from '../resource/names.js';
import { s } from '../schema/builders.js';

export const webSite = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'WebSite',
  shortNames: ['ws'],
  description: 'A website that is served, kept that way, and updated without dropping a request.',
  schema: {
    spec: s.object({
      image: s.string({ description: 'The container image.', minLength: 1 }),
      replicas: s.withDefault(s.integer({ description: 'How many pods.', minimum: 1, maximum: 10 }), 1),
    }),
    status: s.object({
      url: s.string({ description: 'Where the site is served.' }),
      replicas: s.integer({ description: 'How many pods exist.' }),
      readyReplicas: s.integer({ description: 'How many pods are ready.' }),
      selector: s.string({ description: 'The label selector of the pods.' }),
    }),
  },
  owns: [
    { ...kinds.ConfigMap, recreate: true },
    kinds.Deployment,
    kinds.Service,
    kinds.HorizontalPodAutoscaler,
    kinds.PodDisruptionBudget,
    kinds.NetworkPolicy,
    kinds.Ingress,
    kinds.HTTPRoute,
  ],
  observes: [
    { apiVersion: 'v1', kind: 'Pod', plural: 'pods', trim: () => undefined, needsWarnings: () => false },
  ],
  columns: [
    { name: 'Replicas', type: 'integer', jsonPath: '.status.readyReplicas' },
    { name: 'URL', type: 'string', jsonPath: '.status.url' },
  ],
  scale: {
    specReplicasPath: '.spec.replicas',
    statusReplicasPath: '.status.replicas',
    labelSelectorPath: '.status.selector',
  },
  render(scope, { metadata: { name }, spec }) {
    const labels = { app: labelValue(name), 'example.com/website': labelValue(name) };
    const deployment = new Manifest(scope, 'deployment', {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: childName(name, 'deployment'), labels },
      spec: {
        replicas: spec.replicas,
        selector: { matchLabels: labels },
        template: {
          metadata: { labels },
          spec: {
            containers: [{ name: 'web', image: spec.image, ports: [{ name: 'http', containerPort: 80 }] }],
          },
        },
      },
    });
    new Manifest(scope, 'service', {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: childName(name, 'service'), labels },
      spec: {
        type: 'ClusterIP',
        selector: labels,
        ports: [{ name: 'http', protocol: 'TCP', port: 80, targetPort: 'http' }],
      },
    }).node.addDependency(deployment);
  },
  status({ instance: { metadata }, children }) {
    const deployment = children.find(({ kind }) => kind === 'Deployment');
    const count = (field: string): number =>
      (valueAt(deployment, ['status', field]) as number | undefined) ?? 0;
    return {
      url: `http://${childName(metadata.name, 'service')}.${metadata.namespace}.svc.cluster.local`,
      replicas: count('replicas'),
      readyReplicas: count('readyReplicas'),
      selector: `app=${labelValue(metadata.name)},example.com/website=${labelValue(metadata.name)}`,
    };
  },
});
