import { expect, test } from '@jest/globals';
import { errors, read, yaml } from '../../test/support/notes.js';

test('--namespace fills in a missing namespace, and refuses a different one', async () => {
  const placed = yaml('b\n  namespace: two');
  const namespaces = async (options: object) =>
    (await read([yaml(), placed], options)).map(({ metadata }) => metadata.namespace);
  expect(await namespaces({})).toEqual([undefined, 'two']);
  expect(await namespaces({ defaultNamespace: 'one' })).toEqual(['one', 'two']);
  expect(await namespaces({ namespace: 'two', defaultNamespace: 'one' })).toEqual(['two', 'two']);
  expect(await errors(placed, { namespace: 'one' })).toEqual([
    '0.yaml:5:3: Note "b": metadata.namespace: is "two", which does not match --namespace "one"',
  ]);
});

test('two environments can be validated together', async () => {
  expect(await read([yaml(), yaml('a', 'text: x')], { allowVariants: true })).toHaveLength(2);
});
