import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { bundle } from './bundle.mjs';

test('the bundle, whose source stays in memory, is small and takes one byte a character', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'bundle-test-'));
  try {
    const source = readFileSync(await bundle(join(dir, 'bundle.mjs')), 'utf8');
    expect(source.length).toBeLessThan(4_000_000);
    expect(source.match(/.{0,40}[\u0100-\uffff]/g)).toBeNull();
  } finally {
    rmSync(dir, { recursive: true });
  }
});
