import { runCli } from 'website-operator/operator';
import { traefikRoute } from './resource.js';

await runCli({ name: 'traefik-route', resources: [traefikRoute] });
