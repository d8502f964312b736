// Prints the process's own /proc status as it ends, since nobody can read it afterwards.
import { existsSync, readFileSync, writeSync } from 'node:fs';

const STATUS = '/proc/self/status';
if (existsSync(STATUS)) process.on('exit', () => writeSync(2, readFileSync(STATUS)));
