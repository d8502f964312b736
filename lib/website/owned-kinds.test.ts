import { expect, test } from '@jest/globals';
import { ownedKinds } from './owned-kinds.js';

const deployments = ownedKinds.find(({ kind }) => kind === 'Deployment')!;

test.each([
  [undefined, 3],
  [0, 3],
  [2, 3],
  [7, 7],
])('with a minimum of 3, an autoscaler is handed %s replicas as %i', (current, held) => {
  const site: any = { spec: { replicas: 10, autoscaling: { minReplicas: 3 } } };
  expect(deployments.handOver![0]!.value(site, current)).toBe(held);
});

test('a Deployment that selects on more than app cannot be adopted, and the message shows both selectors', () => {
  const selecting = (matchLabels: object): any => ({
    metadata: { name: 'a' },
    spec: { selector: { matchLabels } },
  });
  const { message } = deployments.refuses!(selecting({ app: 'a' }), selecting({ app: 'a', tier: 'web' }))!;
  expect(message).toMatch(/from .*"tier":"web".* to .*"app":"a"/);
});
