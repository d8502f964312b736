import { expect, test } from '@jest/globals';
import { InvalidSpecError } from '../../lib/resource/render.js';
import { webSite } from '../../lib/website/index.js';
import { KEEP_UP_TO, Renders } from './renders.js';

const instance = (spec = {}) => ({ metadata: { name: 'shop', namespace: 'team' }, spec });

function counting() {
  const calls = [];
  return { calls, renders: new Renders({ ...webSite, render: (_scope, { spec }) => calls.push(spec) }) };
}

test('a kept render serves the next pass only', () => {
  const { calls, renders } = counting();
  const parent = instance();
  const first = renders.take(parent);
  renders.keep(parent, first, KEEP_UP_TO.queueDepth);

  expect(renders.take(parent)).toBe(first);
  expect(calls).toHaveLength(1);
  expect(renders.take(parent)).not.toBe(first);
});

test('an instance that was written to meanwhile is rendered again', () => {
  const { calls, renders } = counting();
  const parent = instance({ image: 'old' });
  renders.keep(parent, renders.take(parent), 0);

  renders.take(instance({ image: 'new' }));

  expect(calls).toEqual([{ image: 'old' }, { image: 'new' }]);
});

test.each([
  ['behind a deep queue', instance(), KEEP_UP_TO.queueDepth + 1],
  ['of a large spec', instance({ content: 'x'.repeat(KEEP_UP_TO.specLength) }), 0],
])('no render is kept %s', (_, parent, queueDepth) => {
  const { calls, renders } = counting();
  renders.keep(parent, renders.take(parent), queueDepth);

  renders.take(parent);

  expect(calls).toHaveLength(2);
});

test.each([
  [new InvalidSpecError('no such port'), 'InvalidSpec'],
  [new Error('no such port'), 'RenderFailed'],
])('a render that throws gives its cause: %#', (error, reason) => {
  const render = () => {
    throw error;
  };

  expect(new Renders({ ...webSite, render }).take(instance())).toEqual({
    health: { state: 'failed', reason, message: 'no such port' },
  });
});
