import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { eventually, exec, fromRoot } from '../support/index.js';
import { leftovers } from '../support/leftovers.js';

const ASSETS = process.env.KUBEBUILDER_ASSETS!;
let tmp: string;
beforeEach(() => void (tmp = mkdtempSync(join(tmpdir(), 'cleanup test-'))));
afterEach(() => rmSync(tmp, { recursive: true }));

/** Node's arguments for a program that starts a sandbox and goes on with `rest`. */
const program = (options: object, rest = '') => [
  '--import=tsx',
  '--input-type=module',
  '--eval',
  `const { startSandbox } = await import(${JSON.stringify(fromRoot('sandbox/index.ts'))});
   const sandbox = await startSandbox(${JSON.stringify({ controllerManager: false, ...options })}); ${rest}`,
];

test('nothing is left when the process that started a sandbox is killed', async () => {
  const parent = spawn(process.execPath, program({}, 'console.log("up")'), {
    env: { ...process.env, TMPDIR: tmp },
  });
  await once(parent.stdout, 'data');
  expect(leftovers(tmp)).not.toEqual([]);
  parent.kill('SIGKILL');
  await eventually(() => expect(leftovers(tmp)).toEqual([]));
});

test("a failed start gives the component's own words, and leaves nothing", async () => {
  const flags = { 'kube-apiserver': ['--no-such-flag'] };
  const { stderr } = await exec(process.execPath, program({ flags }), { env: { TMPDIR: tmp } });
  expect(stderr).toMatch(/kube-apiserver did not start[^]*unknown flag: --no-such-flag/);
  expect(leftovers(tmp)).toEqual([]);
});

test('a start that loses a port is tried again, and stop() leaves nothing', async () => {
  const assets = join(tmp, 'assets');
  mkdirSync(assets);
  symlinkSync(join(ASSETS, 'kube-apiserver'), join(assets, 'kube-apiserver'));
  // The first time, etcd is told to listen for peers on its own client port.
  const etcd = `#!/bin/sh
    [ -f "$0.runs" ] || set -- "$@" "--listen-peer-urls=\${3#*=}"
    echo run >>"$0.runs"
    exec "${ASSETS}/etcd" "$@"`;
  writeFileSync(join(assets, 'etcd'), etcd, { mode: 0o755 });

  const result = await exec(process.execPath, program({ assets }, 'await sandbox.stop()'), {
    env: { TMPDIR: tmp },
  });
  expect(result).toMatchObject({ code: 0 });
  expect(readFileSync(join(assets, 'etcd.runs'), 'utf8')).toBe('run\nrun\n');
  expect(leftovers(tmp)).toEqual([]);
});
