import { childName, defineResource, InvalidSpecError, kinds, Manifest, s } from 'website-operator';

const OCTET = '(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])';
// No host names: they would need an ExternalName Service, which Traefik ignores by default.
const ADDRESS = `^((${OCTET}\\.){3}${OCTET}|\\[[0-9a-f]*(:[0-9a-f]*){2,7}\\]):[1-9][0-9]{0,4}$`;
const ADDRESS_HELP = 'An IP address and a port, with no scheme: 10.10.10.10:8080 or [fd00::10]:8080.';
const route = { apiVersion: 'traefik.io/v1alpha1', kind: 'IngressRouteTCP' };

export const traefikRoute = defineResource({
  group: 'traefik.example.com',
  version: 'v1alpha1',
  kind: 'Service',
  description: "Sends all the traffic of one of Traefik's entry points to an address.",
  schema: {
    spec: s.object({
      entrypoint: s.string({ description: "The entry point's name.", minLength: 1, maxLength: 63 }),
      url: s.string({ description: ADDRESS_HELP, pattern: ADDRESS }),
    }),
    status: s.object({
      synced: s.boolean({ description: 'Whether the route is in place as specified.' }),
      message: s.optional(s.string({ description: 'Why it is not.' })),
      lastChanged: s.string({
        description: 'When the spec or its outcome last changed.',
        format: 'date-time',
      }),
    }),
  },
  owns: [
    kinds.Service,
    { ...kinds.EndpointSlice, recreate: true }, // Its address type cannot change in place.
    { ...route, plural: 'ingressroutetcps', optional: true },
  ],
  render(scope, { metadata, spec }) {
    const name = childName(metadata.name, 'route');
    const [address, digits] = spec.url.replace(/[[\]]/g, '').split(/:(?=\d+$)/);
    const port = Number(digits);
    if (port > 65535) throw new InvalidSpecError(`the port ${port} in url is past 65535`);
    const ports = [{ name: 'tcp', port }];
    const service = new Manifest(scope, 'service', {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name },
      spec: { ports },
    });
    const endpoints = new Manifest(scope, 'endpoints', {
      apiVersion: 'discovery.k8s.io/v1',
      kind: 'EndpointSlice',
      metadata: { name, labels: { 'kubernetes.io/service-name': name } },
      addressType: spec.url.startsWith('[') ? 'IPv6' : 'IPv4',
      endpoints: [{ addresses: [address], conditions: { ready: true } }],
      ports,
    });
    const routes = [{ match: 'HostSNI(`*`)', services: [{ name, port }] }];
    const ingress = new Manifest(scope, 'route', {
      ...route,
      metadata: { name },
      spec: { entryPoints: [spec.entrypoint], routes },
    });
    // Nothing may point at a Service of that name that turns out to be someone else's.
    for (const child of [endpoints, ingress]) child.node.addDependency(service);
  },
  status: ({ ready, changedAt, previous }) => ({
    synced: ready.status === 'True',
    message: ready.status === 'True' ? undefined : ready.message,
    lastChanged: changedAt ?? previous.lastChanged ?? ready.lastTransitionTime,
  }),
});
