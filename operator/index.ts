export { type CliOptions, runCli } from './cli/program.js';
export { runOperator, type RunOptions } from './run.js';
