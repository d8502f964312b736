import { availableParallelism, cpus, loadavg, release, totalmem } from 'node:os';
import { join } from 'node:path';
import { outputOf } from '../../sandbox/exec.js';
import { findBinaries } from '../../sandbox/index.js';
import { MIB } from './usage.js';

export async function describeMachine(): Promise<object> {
  const assets = await findBinaries({ controllerManager: false });
  const versionOf = async (name: string): Promise<string | undefined> =>
    (await outputOf(join(assets, name), ['--version'])).split('\n')[0];
  return {
    cpu: cpus()[0]?.model,
    cores: availableParallelism(),
    memoryMiB: Math.round(totalmem() / MIB),
    system: `${process.platform} ${release()} ${process.arch}`,
    loadAtStart: loadavg()[0],
    apiServer: await versionOf('kube-apiserver'),
    etcd: await versionOf('etcd'),
  };
}
