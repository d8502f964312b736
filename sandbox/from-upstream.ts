import { createHash } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { messageOf } from '../lib/core/errors.js';
import { outputOf } from './exec.js';

/** Serves every Kubernetes release that we support. */
const ETCD_VERSION = '3.5.21';
const MIB = 2 ** 20;

interface UpstreamInstall {
  readonly version: string;
  readonly arch: 'amd64' | 'arm64';
  readonly prefix: string;
  readonly env: NodeJS.ProcessEnv;
  readonly progress: (line: string) => void;
}

async function* bodyOf(url: string, progress?: UpstreamInstall['progress']): AsyncGenerator<Uint8Array> {
  try {
    const response = await fetch(url);
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    const total = Number(response.headers.get('content-length'));
    let [received, quarters] = [0, 0];
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      yield chunk;
      received += chunk.length;
      if (!total || Math.floor((4 * received) / total) === quarters) continue;
      quarters = Math.floor((4 * received) / total);
      progress?.(`  ${Math.round(received / MIB)} of ${Math.round(total / MIB)} MiB`);
    }
  } catch (error) {
    throw new Error(`Cannot download ${url}: ${messageOf((error as Error).cause ?? error)}`, {
      cause: error,
    });
  }
}

/** `sumsUrl` holds either the one checksum, or lines of checksum and file name. */
async function download(
  url: string,
  sumsUrl: string,
  dir: string,
  progress: UpstreamInstall['progress'],
): Promise<string> {
  progress(`Downloading ${url}`);
  const name = basename(url);
  let sums = '';
  for await (const chunk of bodyOf(sumsUrl)) sums += Buffer.from(chunk).toString();
  const lines = sums.split('\n').map((line) => line.trim().split(/[ *]+/));
  const expected = lines.find(([sum, file = name]) => sum && basename(file) === name)?.[0];
  if (!expected) throw new Error(`${sumsUrl} has no checksum for ${name}.`);

  const hash = createHash('sha256');
  async function* hashed(): AsyncGenerator<Uint8Array> {
    for await (const chunk of bodyOf(url, progress)) {
      hash.update(chunk);
      yield chunk;
    }
  }
  await writeFile(join(dir, name), hashed(), { mode: 0o755 });
  if (hash.digest('hex') !== expected) throw new Error(`${url} does not match its checksum in ${sumsUrl}.`);
  return join(dir, name);
}

/** Puts Kubernetes' and etcd's own Linux builds in `<prefix>/bin`. */
export async function installFromUpstream(install: UpstreamInstall): Promise<void> {
  const { version, arch, prefix, env, progress } = install;
  const bin = join(prefix, 'bin');
  await mkdir(bin, { recursive: true });
  const base = (url: string): string => url.replace(/\/+$/, '');

  const kubernetes = base(env.KUBE_RELEASE_URL || 'https://dl.k8s.io/release');
  for (const name of ['kubectl', 'kube-apiserver', 'kube-controller-manager']) {
    const url = `${kubernetes}/v${version}/bin/linux/${arch}/${name}`;
    await download(url, `${url}.sha256`, bin, progress);
  }

  const etcd = base(env.ETCD_RELEASE_URL || 'https://github.com/etcd-io/etcd/releases/download');
  const [release, name] = [`${etcd}/v${ETCD_VERSION}`, `etcd-v${ETCD_VERSION}-linux-${arch}`];
  const archive = await download(`${release}/${name}.tar.gz`, `${release}/SHA256SUMS`, prefix, progress);
  await outputOf('tar', [
    '-xzf',
    archive,
    '-C',
    bin,
    '--no-same-owner',
    '--strip-components=1',
    `${name}/etcd`,
  ]);
  await rm(archive);
}
