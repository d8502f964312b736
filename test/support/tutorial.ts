/** What the Kopf tutorial operator makes of a site: no owner, no probe, no drain, and ports with no name. */
export function tutorialChildren(namespace: string, name: string, replicas = 2) {
  const labels = { app: name };
  const container = { name: 'web', image: 'nginx:latest', ports: [{ containerPort: 80 }] };
  return [
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: `${name}-deployment`, namespace },
      spec: {
        replicas,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [container] } },
      },
    },
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: `${name}-service`, namespace },
      spec: { selector: labels, ports: [{ protocol: 'TCP', port: 80, targetPort: 80 }] },
    },
  ];
}
