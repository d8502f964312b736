import { expect, test } from '@jest/globals';
import { formatDifference } from './format.js';

const configMap = (value: string, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'a', namespace: 'b', ...metadata },
  data: { key: value },
});

test("the server's bookkeeping is no difference", () => {
  const annotations = { 'deployment.kubernetes.io/revision': '2' };
  const after = { ...configMap('x', { uid: '1', generation: 2, annotations }), status: { ready: true } };
  expect(formatDifference({ before: configMap('x'), after }, false)).toEqual([]);
});

test('colour marks headers, hunks, removals and additions, and leaves the context alone', () => {
  expect(formatDifference({ before: configMap('old'), after: configMap('new') }, true).slice(0, 7)).toEqual([
    '\x1b[1m--- live/b/ConfigMap/a\x1b[0m',
    '\x1b[1m+++ next/b/ConfigMap/a\x1b[0m',
    '\x1b[36m@@ -1,6 +1,6 @@\x1b[0m',
    ' apiVersion: v1',
    ' data:',
    '\x1b[31m-  key: old\x1b[0m',
    '\x1b[32m+  key: new\x1b[0m',
  ]);
});

test("a site's text cannot act on the terminal", () => {
  expect(formatDifference({ after: configMap('\x1b[2J\n\r') }, false)).toContain(
    '+  key: "\\u001b[2J\\n\\r"',
  );
});
