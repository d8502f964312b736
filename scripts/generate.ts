// Brings every generated file up to date. With --check it writes nothing, and fails if any is out of date.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { copyOver, staleFiles } from './mirror.js';
import { referenceDoc } from './reference.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const GENERATED = ['dist', 'imports', 'docs/reference.md'];

function cdk8s(...args: string[]): void {
  const cli = join(ROOT, 'node_modules/cdk8s-cli/bin/cdk8s');
  execFileSync(process.execPath, [cli, ...args, '--no-check-upgrade'], {
    cwd: ROOT,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

function generate(folder: string): void {
  cdk8s('synth', '--output', join(folder, 'dist'));
  const manifest = join(folder, 'dist', 'website-operator.k8s.yaml');
  cdk8s('import', manifest, '--output', join(folder, 'imports'), '--no-save');
  mkdirSync(join(folder, 'docs'));
  writeFileSync(join(folder, 'docs/reference.md'), referenceDoc());
}

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
// Generating elsewhere first means that a failure leaves the committed files as they were.
const fresh = mkdtempSync(join(tmpdir(), 'website-operator-synth-'));
try {
  generate(fresh);
  const stale = staleFiles(fresh, ROOT, GENERATED);
  if (!check) copyOver(fresh, ROOT, stale);
  for (const path of stale) console.log(`${check ? 'out of date' : 'updated'}: ${path}`);
  if (stale.length === 0) console.log('Generated files are up to date.');
  else if (check) {
    console.error('Run "npm run synth" and commit the result.');
    process.exitCode = 1;
  }
} finally {
  rmSync(fresh, { recursive: true, force: true });
}
