import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import type { ExecResult } from '../../sandbox/exec.js';
import { exec, fromRoot, outputOf } from '../support/index.js';
import { indexed, objectsIn, useFolder } from '../support/tools.js';
import { comparableRender, isAdded } from './differences.js';
import { adopted, routed, sites } from './sites.js';

const RELEASE_DIR = process.env.RELEASE_DIR!;
const tmp = useFolder('upgrade');
const [onRelease, onCheckout] = [join(tmp, 'release'), join(tmp, 'checkout')];
const BIN = 'node_modules/website-operator/build/operator/main.js';

/** Makes a user's project that holds the release's examples and depends on the package built in `root`. */
function createProject(dir: string, root: string) {
  cpSync(join(RELEASE_DIR, 'examples'), dir, { recursive: true });
  writeFileSync(join(dir, 'package.json'), '{ "type": "module" }');
  mkdirSync(join(dir, 'node_modules'));
  symlinkSync(root, join(dir, 'node_modules/website-operator'));
  for (const name of ['cdk8s', 'constructs', '@types']) {
    symlinkSync(join(root, 'node_modules', name), join(dir, 'node_modules', name));
  }
}

/** Gets YAML from both projects, and expects the same objects in it. */
async function expectSame(yamlFrom: (project: string) => Promise<string>) {
  const [before, after] = await Promise.all(
    [onRelease, onCheckout].map(async (dir) => objectsIn(await yamlFrom(dir))),
  );
  expect(before).not.toEqual([]);
  expect(indexed(after.filter((each) => !isAdded(each)).map(comparableRender))).toEqual(
    indexed(before.map(comparableRender)),
  );
}

const node = (cwd: string, args: string[], input?: string) =>
  outputOf(process.execPath, args, { cwd, input });

let compiled: ExecResult;

beforeAll(async () => {
  await node(fromRoot(''), ['scripts/build.mjs']);
  createProject(onRelease, RELEASE_DIR);
  createProject(onCheckout, fromRoot(''));

  const { compilerOptions } = JSON.parse(readFileSync(join(RELEASE_DIR, 'tsconfig.json'), 'utf8'));
  const { paths, ...options } = compilerOptions;
  writeFileSync(join(onCheckout, 'tsconfig.json'), JSON.stringify({ compilerOptions: options }));
  compiled = await exec(fromRoot('node_modules/.bin/tsc'), [], { cwd: onCheckout });
  cpSync(join(onCheckout, 'build'), join(onRelease, 'build'), { recursive: true });
});

test("the release's examples compile against the checkout's package", () => {
  expect(compiled).toEqual({ code: 0, stdout: '', stderr: '' });
});

test.each(['hello-world', 'traefik-route'])('%s renders the same children', (name) =>
  expectSame((dir) => node(dir, [`build/${name}/main.js`, 'render', '-f', `${name}/example.yaml`])),
);

test.each(['hello-world', 'traefik-route'])('%s synthesizes the same installation', (name) =>
  expectSame((dir) => node(dir, [`build/${name}/synth.js`])),
);

test('gitops synthesizes the same objects', () =>
  expectSame(async (dir) => {
    await node(dir, ['build/gitops/main.js']);
    const files = readdirSync(join(dir, 'dist'));
    return files.map((file) => readFileSync(join(dir, 'dist', file), 'utf8')).join('\n---\n');
  }));

test('the example sites render the same', () =>
  expectSame((dir) => node(dir, [BIN, 'render', '-f', 'sites'])));

test('the sites of the upgrade test render the same', () => {
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [...sites, adopted, routed] });
  return expectSame((dir) => node(dir, [BIN, 'render', '-f', '-'], input));
});
