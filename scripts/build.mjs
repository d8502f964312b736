import { spawnSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { bundle, root } from './bundle.mjs';

process.chdir(root);
rmSync('build', { recursive: true, force: true });

// `npm run typecheck` checks the types, which takes most of the compiler's time.
const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
const { status } = spawnSync(
  process.execPath,
  [tsc, '--project', 'scripts/tsconfig.build.json', '--noCheck'],
  { stdio: 'inherit' },
);
if (status !== 0) process.exit(status ?? 1);
chmodSync('build/operator/main.js', 0o755);

await bundle('build/bundle/website-operator.mjs');
