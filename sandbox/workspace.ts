import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A temporary folder and the processes that use it. Both go when it is closed, or when this process dies. */
export interface Workspace {
  readonly dir: string;
  adopt(child: ChildProcess): void;
  close(): Promise<void>;
}

// A shell that cleans up when its input closes, which happens however this process ends, SIGKILL included.
// Each line of that input lists the live processes.
// A process that is still dying may write one more file, hence the second try.
const JANITOR = `
while read -r line; do pids=$line; done
[ -z "$pids" ] || kill -9 $pids
rm -rf "$1" || { sleep 1; rm -rf "$1"; }`;

export async function kill(child: ChildProcess): Promise<void> {
  if (child.kill('SIGKILL')) await once(child, 'exit');
}

export function createWorkspace(prefix = join(tmpdir(), 'kube-sandbox-')): Workspace {
  const dir = mkdtempSync(prefix);
  const children = new Set<ChildProcess>();
  // Detached, so that a Ctrl-C aimed at this process does not reach it.
  const janitor = spawn('/bin/sh', ['-c', JANITOR, 'sandbox-janitor', dir], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const cleaned = once(janitor, 'exit');
  janitor.stdin.on('error', () => undefined);
  const report = (): unknown => janitor.stdin.write(`${[...children].map(({ pid }) => pid).join(' ')}\n`);

  return {
    dir,
    adopt(child) {
      if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
      if (janitor.stdin.writableEnded) child.kill('SIGKILL');
      children.add(child);
      report();
      child.once('exit', () => children.delete(child) && report());
    },
    async close() {
      await Promise.all([...children].map(kill));
      janitor.stdin.end();
      await cleaned;
    },
  };
}
