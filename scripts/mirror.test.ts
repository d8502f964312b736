import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { copyOver, staleFiles } from './mirror.js';

const dir = mkdtempSync(join(tmpdir(), 'mirror-'));
afterAll(() => rmSync(dir, { recursive: true }));

function folder(name: string, files: Record<string, string>) {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name, file)), { recursive: true });
    writeFileSync(join(dir, name, file), text);
  }
  return join(dir, name);
}

test('changed, missing and left-over files are stale until copied over, and other files are no concern', () => {
  const source = folder('source', {
    'dist/same': 'a',
    'dist/changed': 'new',
    'dist/a/missing': '',
    'docs/x': '1',
  });
  const target = folder('target', {
    'dist/same': 'a',
    'dist/changed': 'old',
    'dist/extra': '',
    'docs/y': '2',
  });
  const stale = staleFiles(source, target, ['dist', 'docs/x']);
  expect(stale).toEqual(['dist/a/missing', 'dist/changed', 'dist/extra', 'docs/x']);

  copyOver(source, target, stale);
  expect(staleFiles(source, target, ['.'])).toEqual(['docs/y']);
});
