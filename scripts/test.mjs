import './ensure-dependencies.mjs';
import { spawn } from 'node:child_process';

const args = process.argv.slice(2);
// Last, because the flag would take a test's path for one more project.
if (!args.some((arg) => arg.startsWith('--selectProjects')))
  args.push('--selectProjects', 'unit', 'integration');

const node = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning'];
const jest = spawn(process.execPath, [...node, 'node_modules/jest/bin/jest.js', ...args], {
  stdio: 'inherit',
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => jest.kill(signal));
jest.on('exit', (code) => (process.exitCode = code ?? 1));
