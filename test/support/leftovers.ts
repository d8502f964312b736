import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** The pids of the processes that hold a sandbox's folder under `tmp`, as their own or on their command line. */
function processesIn(tmp: string): string[] {
  return readdirSync('/proc').filter((pid) => {
    try {
      return (
        /^\d+$/.test(pid) &&
        [readlinkSync(`/proc/${pid}/cwd`), readFileSync(`/proc/${pid}/cmdline`, 'utf8')].some((text) =>
          text.includes(`${tmp}/kube-sandbox-`),
        )
      );
    } catch {
      return false;
    }
  });
}

/** What sandboxes have left in `tmp`, their TMPDIR. Processes are seen on Linux only. */
export const leftovers = (tmp: string) => [
  ...readdirSync(tmp).filter((name) => name.startsWith('kube-sandbox-')),
  ...(process.platform === 'linux' ? processesIn(tmp) : []),
];
