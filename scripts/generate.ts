// Brings every generated file up to date. With --check it writes nothing, and fails if any is out of date.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { CORE_SHAPES_FILE, coreShapesSource } from './core-shapes.js';
import { copyOver, staleFiles } from './mirror.js';
import { TROUBLESHOOTING_FILE, troubleshootingDoc } from './troubleshooting.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

function cdk8s(...args: string[]): void {
  const cli = join(ROOT, 'node_modules/cdk8s-cli/bin/cdk8s');
  execFileSync(process.execPath, [cli, ...args, '--no-check-upgrade'], {
    cwd: ROOT,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
// Generating elsewhere first means that a failure leaves the committed files as they were.
const fresh = mkdtempSync(join(tmpdir(), 'website-operator-synth-'));

/** Copies the fresh files at or below `paths` into the project, except with --check. Gives those that differed. */
function publish(...paths: string[]): string[] {
  const stale = staleFiles(fresh, ROOT, paths);
  if (!check) copyOver(fresh, ROOT, stale);
  return stale;
}

try {
  write(join(fresh, CORE_SHAPES_FILE), await coreShapesSource());
  const stale = publish(CORE_SHAPES_FILE);

  // The rest is made from the schema, which must not be loaded before the core shapes are in place.
  const { referenceDoc } = await import('./reference.js');
  cdk8s('synth', '--output', join(fresh, 'dist'));
  const manifest = join(fresh, 'dist', 'website-operator.k8s.yaml');
  cdk8s('import', manifest, '--output', join(fresh, 'imports'), '--no-save');
  write(join(fresh, 'docs/reference.md'), referenceDoc());
  const page = readFileSync(join(ROOT, TROUBLESHOOTING_FILE), 'utf8');
  write(join(fresh, TROUBLESHOOTING_FILE), await troubleshootingDoc(page));
  stale.push(...publish('dist', 'imports', 'docs/reference.md', TROUBLESHOOTING_FILE));

  for (const path of stale) console.log(`${check ? 'out of date' : 'updated'}: ${path}`);
  if (stale.length === 0) console.log('Generated files are up to date.');
  else if (check) {
    console.error('Run "npm run synth" and commit the result.');
    process.exitCode = 1;
  }
} finally {
  rmSync(fresh, { recursive: true, force: true });
}
