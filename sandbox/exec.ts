import { spawn } from 'node:child_process';

export interface ExecOptions {
  readonly input?: string | Buffer;
  readonly cwd?: string;
  /** Added to this process's. An undefined value removes the variable. */
  readonly env?: NodeJS.ProcessEnv;
  readonly signal?: AbortSignal;
}

export interface ExecResult {
  /** Null if a signal ended it. */
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a program to its end, with no shell. */
export function exec(file: string, args: readonly string[], options: ExecOptions = {}): Promise<ExecResult> {
  const { input, env, ...rest } = options;
  return new Promise((resolve, reject) => {
    const child = spawn(file, args, { ...rest, env: { ...process.env, ...env } });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
    child.on('error', reject).on('close', (code) => resolve({ code, ...output }));
    // A program may exit without reading its input.
    child.stdin.on('error', () => undefined).end(input);
  });
}

/** Like `exec`, but gives the standard output, and rejects with the rest if the program fails. */
export async function outputOf(
  file: string,
  args: readonly string[],
  options?: ExecOptions,
): Promise<string> {
  const { code, stdout, stderr } = await exec(file, args, options);
  if (code === 0) return stdout;
  throw new Error(`${[file, ...args].join(' ')} failed:\n${stderr}${stdout}`.trimEnd());
}
