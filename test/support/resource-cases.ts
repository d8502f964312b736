import { accept, each, refuse, type SiteCase } from './site-case.js';

export const limits = (given: object) => ({ resources: { limits: given } });
const range = (name: string, request: unknown, limit: unknown) => ({
  resources: { requests: { [name]: request }, limits: { [name]: limit } },
});

export const resourceCases: SiteCase[] = [
  ...each(
    [
      0,
      2,
      '0.5',
      '.5',
      '5.',
      '+1',
      '250m',
      '100n',
      '5u',
      '1k',
      '500M',
      '1500Ki',
      '1.5Gi',
      '1E',
      '1e3',
      '12E-1',
    ],
    (cpu, l) => accept(`quantity ${l}`, limits({ cpu })),
  ),
  ...each(['1GB', '1K', '1 Gi', '', 'lots'], (cpu, l) =>
    refuse(`quantity ${l}`, limits({ cpu }), 'resources.limits', 'must be a quantity'),
  ),
  ...each([0.5, -1, '-1', 'Mi', '1e100'], (cpu, l) =>
    refuse(`quantity ${l}`, limits({ cpu }), 'resources.limits'),
  ),
  accept('an extended resource', limits({ 'example.org/gpu': 1 })),
  accept('a request for a GPU', range('example.org/gpu', 1, '1')),
  refuse(
    'a request for a GPU with no limit',
    { resources: { requests: { 'example.org/gpu': 1 } } },
    'resources.requests',
    'needs a limit',
  ),
  refuse('a misspelt resource', limits({ mem: '1Gi' }), 'resources.limits', 'each key must be cpu'),
  ...each(
    [
      [1, '1000m'],
      ['1G', '1Gi'],
      ['1024Mi', '1Gi'],
      ['1e3', '1k'],
      [1, 2],
      ['0.1n', '1n'],
      ['1Pi', '1E'],
    ],
    ([a, b], l) => accept(`request and limit ${l}`, range('memory', a, b)),
  ),
  ...each(
    [
      [2, 1],
      ['1001m', 1],
      [1, '999m'],
      ['1Gi', '1G'],
      ['1.1e3', '1k'],
      ['1u', '999n'],
    ],
    ([a, b], l) =>
      refuse(`request and limit ${l}`, range('cpu', a, b), 'resources.requests', 'must not exceed its limit'),
  ),
  ...each(['memory', 'ephemeral-storage'], (name) =>
    refuse(`too much ${name}`, range(name, '2Gi', '1Gi'), 'resources.requests', `the ${name} request`),
  ),
  refuse('a bad request beside a limit', range('cpu', 'x', 1), 'resources.requests', 'must be a quantity'),
];
