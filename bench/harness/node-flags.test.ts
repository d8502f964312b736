import { expect, test } from '@jest/globals';
import { imageNodeFlags } from './node-flags.js';

const dockerfile =
  'FROM node\nENTRYPOINT ["node", "--max-old-space-size-percentage=75", "--other", "/app.mjs"]\nCMD ["run"]';

test("the heap's share of the limit becomes a size, and other flags stay", () => {
  expect(imageNodeFlags(dockerfile, '512Mi')).toEqual(['--max-old-space-size=384', '--other']);
  expect(imageNodeFlags(dockerfile, '1Gi')).toEqual(['--max-old-space-size=768', '--other']);
});

test('flags that cannot be worked out are an error, and never silently absent', () => {
  expect(() => imageNodeFlags('FROM node', '512Mi')).toThrow('ENTRYPOINT');
  expect(() => imageNodeFlags(dockerfile, '500M')).toThrow('500M');
});
