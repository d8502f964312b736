import { accept, each, refuse, type SiteCase } from './site-case.js';

const from = (valueFrom: object) => ({ env: [{ name: 'A', valueFrom }] });

export const envCases: SiteCase[] = [
  refuse('a repeated variable', { env: [{ name: 'A' }, { name: 'A' }] }, 'env[1]'),
  ...each(['', 'A=B', 'É'], (name, l) =>
    refuse(`variable ${l}`, { env: [{ name }] }, 'env[0].name', 'printable ASCII'),
  ),
  refuse(
    'a value from two places',
    { env: [{ name: 'A', value: 'x', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } }] },
    'env[0]',
    'not both',
  ),
  refuse('a value from nowhere', from({}), 'env[0].valueFrom', 'exactly one of'),
  accept('a label as a variable', from({ fieldRef: { fieldPath: "metadata.labels['example.org/a']" } })),
  refuse(
    'an unknown pod field',
    from({ fieldRef: { fieldPath: 'spec.image' } }),
    'env[0].valueFrom.fieldRef.fieldPath',
    'must be metadata.name',
  ),
  refuse(
    'an unknown amount',
    from({ resourceFieldRef: { resource: 'cpu' } }),
    'env[0].valueFrom.resourceFieldRef.resource',
    'limits.',
  ),
  ...each(
    [
      ['limits.cpu', '1m'],
      ['limits.cpu', 1],
      ['requests.cpu', '0'],
      ['limits.memory', '1k'],
      ['limits.ephemeral-storage', '1Ei'],
    ],
    ([resource, divisor], l) => accept(`divisor ${l}`, from({ resourceFieldRef: { resource, divisor } })),
  ),
  ...each(
    [
      ['limits.cpu', '1Mi'],
      ['limits.cpu', '100m'],
      ['limits.memory', '1m'],
      ['limits.memory', 1024],
    ],
    ([resource, divisor], l) =>
      refuse(
        `divisor ${l}`,
        from({ resourceFieldRef: { resource, divisor } }),
        'env[0].valueFrom.resourceFieldRef.divisor',
        'must be 1 or 1m',
      ),
  ),
  refuse(
    'a key with a slash',
    from({ secretKeyRef: { name: 'a', key: 'a/b' } }),
    'env[0].valueFrom.secretKeyRef.key',
    'must consist of',
  ),
  refuse(
    'a key of dots',
    from({ secretKeyRef: { name: 'a', key: '..a' } }),
    'env[0].valueFrom.secretKeyRef.key',
    'must not be',
  ),
  refuse(
    'two sources in one envFrom',
    { envFrom: [{ secretRef: { name: 'a' }, configMapRef: { name: 'a' } }] },
    'envFrom[0]',
    'exactly one of',
  ),
  refuse(
    'a bad prefix',
    { envFrom: [{ prefix: '=', secretRef: { name: 'a' } }] },
    'envFrom[0].prefix',
    'printable ASCII',
  ),
];
