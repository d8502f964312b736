import { readFileSync } from 'node:fs';

export const MIB = 1024 * 1024;
/** USER_HZ, which is the same on every architecture that Node runs on. */
const TICKS_PER_SECOND = 100;

export interface Usage {
  readonly cpuSeconds: number;
  readonly peakMiB: number;
}

/** User plus system time of all threads, from the text of /proc/PID/stat. */
export function cpuSecondsIn(stat: string): number {
  // The program's name comes first, in parentheses, and may hold anything.
  const [user, system] = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11);
  return (Number(user) + Number(system)) / TICKS_PER_SECOND;
}

/** The most resident memory so far, from the text of /proc/PID/status. */
export function peakMiBIn(status: string): number {
  return Number(/^VmHWM:\s+(\d+) kB/m.exec(status)?.[1]) / 1024;
}

/** NaN where there is no /proc. */
export function usageOf(pid: number | undefined): Usage {
  const read = (file: string): string =>
    process.platform === 'linux' ? readFileSync(`/proc/${pid}/${file}`, 'utf8') : '';
  return { cpuSeconds: cpuSecondsIn(read('stat')), peakMiB: peakMiBIn(read('status')) };
}
