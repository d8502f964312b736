import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Workspace } from './workspace.js';

export const CONDA_TOOLS = ['micromamba', 'mamba', 'conda'];

/** The newest that conda-forge has. */
const ETCD_VERSION = '3.4.16';

interface CondaInstall {
  /** The path of one of `CONDA_TOOLS`. */
  readonly tool: string;
  readonly version: string;
  readonly prefix: string;
  readonly env: NodeJS.ProcessEnv;
  readonly workspace: Workspace;
}

/** Installs the binaries in `<prefix>/bin`. The tool shows its own progress and verifies its own downloads. */
export async function installFromConda({
  tool,
  version,
  prefix,
  env,
  workspace,
}: CondaInstall): Promise<void> {
  const packages = [`kubernetes-server=${version}`, `kubernetes-client=${version}`, `etcd=${ETCD_VERSION}`];
  const flags = ['--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  const child = spawn(tool, ['create', ...flags, ...packages], {
    env: { ...env, CONDA_REGISTER_ENVS: 'false' },
    stdio: ['ignore', 2, 2],
  });
  workspace.adopt(child);
  const [code] = (await once(child, 'exit')) as [number | null];
  if (code !== 0) throw new Error(`${tool} could not install ${packages.join(' ')}.`);
}
