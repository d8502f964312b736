import { join } from 'node:path';
import { bundle } from '../../scripts/bundle.mjs';
import { outputOf } from '../../sandbox/exec.js';

/** An example operator as its author would ship it: one bundle, and the manifest that installs it. */
export async function buildExample(name: string, dir: string) {
  const program = await bundle(join(dir, `${name}.mjs`), `examples/${name}/main.ts`);
  const synth = await bundle(join(dir, `${name}-synth.mjs`), `examples/${name}/synth.ts`);
  return { program, manifest: await outputOf(process.execPath, [synth]) };
}

export const helloWorld = (namespace: string, name: string, message: string) => ({
  apiVersion: 'example.com/v1alpha1',
  kind: 'HelloWorld',
  metadata: { name, namespace },
  spec: { name: 'World', message },
});

export const traefikRoute = (namespace: string, name: string, url: string) => ({
  apiVersion: 'traefik.example.com/v1alpha1',
  kind: 'Service',
  metadata: { name, namespace },
  spec: { entrypoint: 'web', url },
});
