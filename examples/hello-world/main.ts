import { runCli } from 'website-operator/operator';
import { helloWorld } from './resource.js';

await runCli({ name: 'hello-world', resources: [helloWorld] });
