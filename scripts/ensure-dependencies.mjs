// Runs before anything is installed, so it imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const read = (path) => JSON.parse(readFileSync(new URL(path, root), 'utf8'));

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`This needs Node 20.19 or later, and you have ${process.versions.node}.`);
  process.exit(1);
}

const locked = read('package-lock.json').packages;
const { dependencies, devDependencies } = read('package.json');
const isCurrent = (path) =>
  existsSync(new URL(`${path}/package.json`, root)) &&
  read(`${path}/package.json`).version === locked[path]?.version;
// npm writes this file last, so an interrupted installation lacks it.
const finished = existsSync(new URL('node_modules/.package-lock.json', root));

if (
  !finished ||
  !Object.keys({ ...dependencies, ...devDependencies }).every((name) => isCurrent(`node_modules/${name}`))
) {
  console.error('Installing dependencies...');
  const verb = finished ? ['install', '--no-save'] : ['ci'];
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  const { status } = spawnSync('npm', [...verb, ...flags], { cwd: root, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
