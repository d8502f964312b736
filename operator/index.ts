export { type CliOptions, runCli } from './cli/program.js';
export { runOperator } from './run.js';
