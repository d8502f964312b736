import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { findBinaries } from './binaries.js';
import { eventually } from './eventually.js';

const ALL = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kubectl'];
const ETCD = 'etcd-v3.5.21-linux-amd64';
const sha256 = (data) => createHash('sha256').update(data).digest('hex');

let dir: string, server, env, requests: string[], lines: string[];
let overrides: Record<string, (response: ServerResponse) => void>;

function script(path: string, body = '') {
  mkdirSync(join(path, '..'), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${body}`, { mode: 0o755 });
}

const find = (extra = {}, options = {}) =>
  findBinaries({
    env: { ...env, ...extra },
    platform: 'linux-x64',
    progress: (line) => lines.push(line),
    ...options,
  });
const cached = () => readdirSync(join(dir, 'website-operator'));

/** Both projects' release sites, as they lay out their files. */
beforeEach(async () => {
  dir = mkdtempSync(join(tmpdir(), 'binaries test-'));
  [requests, lines, overrides] = [[], [], {}];
  script(join(dir, ETCD, 'etcd'), 'echo etcd');
  const archive = execFileSync('tar', ['-cz', '-C', dir, ETCD]);
  const files = {
    [`/etcd/v3.5.21/${ETCD}.tar.gz`]: archive,
    '/etcd/v3.5.21/SHA256SUMS': `${sha256('')}  etcd-v3.5.21-darwin-amd64.zip\n${sha256(archive)}  ${ETCD}.tar.gz\n`,
  };
  for (const version of ['1.34.3', '1.30.3']) {
    for (const name of ALL.slice(1)) {
      const [path, body] = [`/k8s/v${version}/bin/linux/amd64/${name}`, `#!/bin/sh\necho ${name} ${version}`];
      Object.assign(files, { [path]: body, [`${path}.sha256`]: sha256(body) });
    }
  }
  server = createServer(({ url = '' }, response) => {
    requests.push(url);
    if (overrides[basename(url)]) return overrides[basename(url)](response);
    response.statusCode = files[url] ? 200 : 404;
    response.end(files[url]);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${server.address().port}`;
  env = {
    XDG_CACHE_HOME: dir,
    PATH: join(dir, 'path'),
    KUBE_RELEASE_URL: `${url}/k8s/`,
    ETCD_RELEASE_URL: `${url}/etcd`,
  };
});

afterEach(() => {
  server.close().closeAllConnections();
  rmSync(dir, { recursive: true });
});

describe('KUBEBUILDER_ASSETS', () => {
  test('is used as it is', async () => {
    for (const name of ALL) script(join(dir, 'assets', name));
    expect(await find({ KUBEBUILDER_ASSETS: join(dir, 'assets') })).toBe(join(dir, 'assets'));
    expect(requests).toEqual([]);
  });

  test('may lack the controller manager, as envtest does, only if none is wanted', async () => {
    for (const name of ['etcd', 'kube-apiserver', 'kubectl']) script(join(dir, 'assets', name));
    const assets = { KUBEBUILDER_ASSETS: join(dir, 'assets') };
    await expect(find(assets)).rejects.toThrow('no executable kube-controller-manager.');
    await expect(find(assets, { controllerManager: false })).resolves.toBe(join(dir, 'assets'));
  });
});

describe('conda-forge', () => {
  const installer = `echo "$@" >"$0.args"; /bin/mkdir -p "$4/bin"; for name in ${ALL.join(' ')}; do /bin/cp "$0" "$4/bin/$name"; done`;

  test.each(['micromamba', 'mamba', 'conda'])('is asked for pinned versions through %s', async (tool) => {
    script(join(dir, 'path', tool), installer);
    expect(readdirSync(await find({ KUBE_VERSION: 'v1.30.3' }))).toEqual(ALL);
    expect(readFileSync(join(dir, 'path', `${tool}.args`), 'utf8')).toContain(
      '--override-channels --channel conda-forge kubernetes-server=1.30.3 kubernetes-client=1.30.3 etcd=3.4.16',
    );
    expect(requests).toEqual([]);
  });

  test('gives way to upstream when it fails', async () => {
    script(join(dir, 'path', 'conda'), 'exit 1');
    expect(readdirSync(await find())).toEqual(ALL);
  });
});

describe("upstream's releases", () => {
  test('are downloaded once for each version, with progress, and run', async () => {
    const bin = await find();
    expect(execFileSync(join(bin, 'etcd')).toString()).toBe('etcd\n');
    expect(lines.join('\n')).toMatch(/Installing Kubernetes 1.34.3[^]*Downloading .*kube-apiserver\n.* MiB/);
    requests = [];
    expect(await find()).toBe(bin);
    expect(requests).toEqual([]);
    const older = await find({ KUBE_VERSION: '1.30.3' });
    expect(execFileSync(join(older, 'kubectl')).toString()).toBe('kubectl 1.30.3\n');
  });

  const cutShort = (response) =>
    response.writeHead(200, { 'content-length': 100 }).write('#', () => response.destroy());

  test.each([
    ['a wrong binary', 'kube-apiserver', (response) => response.end('other'), 'does not match its checksum'],
    ['a wrong archive', `${ETCD}.tar.gz`, (response) => response.end('other'), 'does not match its checksum'],
    ['an empty checksum', 'kubectl.sha256', (response) => response.end(), 'has no checksum for kubectl'],
    ['a missing file', 'SHA256SUMS', (response) => response.writeHead(404).end(), 'SHA256SUMS: HTTP 404'],
    ['a download cut short', 'kube-apiserver', cutShort, 'Cannot download'],
  ])('%s is refused and leaves nothing in the cache', async (_, file, answer, message) => {
    overrides[file] = answer;
    await expect(find()).rejects.toThrow(message);
    expect(cached()).toEqual([]);
  });

  test('downloads at the same time end in one whole copy', async () => {
    const [bin, ...others] = await Promise.all([find(), find(), find()]);
    expect(others).toEqual([bin, bin]);
    expect(readdirSync(bin)).toEqual(ALL);
    expect(cached()).toHaveLength(1);
  });

  test('a process killed during a download leaves nothing in the cache', async () => {
    overrides['kube-apiserver'] = (response) => response.write('#');
    const code = `(await import('${new URL('binaries.ts', import.meta.url)}')).findBinaries({ env: ${JSON.stringify(env)}, platform: 'linux-x64' })`;
    const child = spawn(process.execPath, ['--import=tsx', '--input-type=module', '--eval', code]);
    await eventually(() => requests.some((url) => url.endsWith('kube-apiserver')));
    expect(cached()).toEqual([expect.stringContaining('partial')]);
    child.kill('SIGKILL');
    await eventually(() => expect(cached()).toEqual([]));
  });

  test('a cache that has lost a file is filled again', async () => {
    rmSync(join(await find(), 'etcd'));
    expect(readdirSync(await find())).toEqual(ALL);
  });
});

test.each(['darwin-arm64', 'win32-x64'])('on %s, the error says what is covered', async (platform) => {
  await expect(find({}, { platform })).rejects.toThrow('installs itself on Linux, x64 or arm64');
});

test.each(['1.30', 'latest', '../1.30.3'])('KUBE_VERSION=%s is refused', async (version) => {
  await expect(find({ KUBE_VERSION: version })).rejects.toThrow('Give a whole version');
});
