import { expect, test } from '@jest/globals';
import {
  breakdownOf,
  childCreationsIn,
  lastAnswerIn,
  longestLeaseGapMs,
  servedAll,
  writesIn,
} from './requests.js';

const entry = (verb, resource, code, more = {}): any => ({ verb, resource, code, answeredAt: 0, ...more });
const status = (name, code = 200) => entry('patch', 'websites', code, { subresource: 'status', name });
const children = [entry('create', 'deployments', 201), entry('patch', 'services', 201)];

test('writes include events and refusals, but neither reads nor the Lease', () => {
  const writes = [entry('create', 'events', 201), entry('update', 'deployments', 409)];
  expect(writesIn([...writes, entry('watch', 'pods', 200), entry('update', 'leases', 200)])).toEqual(writes);
});

test('a child is created by a create or an apply, and not by an update or a conflict', () => {
  const others = [
    entry('patch', 'services', 200),
    entry('create', 'services', 409),
    entry('create', 'events', 201),
  ];
  expect(childCreationsIn([...children, ...others])).toEqual(children);
});

test('sites are served only when each has both children and a status of its own', () => {
  const four = [...children, ...children];
  expect(servedAll([...four, status('a'), status('b')], 2)).toBe(true);
  expect(servedAll([...four, status('a'), status('a'), status('b', 409)], 2)).toBe(false);
  expect(servedAll([...children, status('a'), status('b')], 2)).toBe(false);
});

test('the last answer need not be the last line', () => {
  expect(
    lastAnswerIn(
      [9, 4].map((answeredAt) => entry('get', 'pods', 200, { answeredAt })),
      1,
    ),
  ).toBe(9);
});

test('a Lease that stops being renewed shows as a gap, though failed attempts go on', () => {
  const renewal = (answeredAt, code = 200) => entry('update', 'leases', code, { answeredAt });
  expect(longestLeaseGapMs([renewal(5), renewal(12), renewal(15), renewal(18)], 10, 20)).toBe(3);
  expect(longestLeaseGapMs([renewal(12), renewal(15, 409), renewal(25)], 10, 20)).toBe(8);
  expect(longestLeaseGapMs([], 10, 20)).toBe(10);
});

test('the breakdown puts the most frequent first, and shows refusals apart', () => {
  expect(breakdownOf([status('a', 409), status('a'), status('b')])).toBe(
    '2 patch websites/status, 1 patch websites/status (409)',
  );
});
