import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll } from '@jest/globals';
import { parseAllDocuments } from 'yaml';
import type { Cluster } from './cluster.js';
import { fromRoot } from './program.js';

/** The path of a program: the variable of its name (HELM for helm), or else in KUBEBUILDER_ASSETS or on PATH. */
export function findTool(name: string): string | undefined {
  const { KUBEBUILDER_ASSETS, PATH = '', [name.toUpperCase()]: given } = process.env;
  const folders = [KUBEBUILDER_ASSETS ?? '', ...PATH.split(delimiter)].filter(Boolean);
  return given || folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

export const objectsIn = (yaml: string): any[] =>
  parseAllDocuments(yaml, { version: '1.1' })
    .map((document) => {
      if (document.errors[0]) throw document.errors[0];
      return document.toJS();
    })
    .filter(Boolean);

export const objectsInFile = (path: string) => objectsIn(readFileSync(fromRoot(path), 'utf8'));

/** Objects by kind, namespace and name, to compare them in any order. */
export const indexed = (objects: any[]) =>
  Object.fromEntries(objects.map((o) => [`${o.kind} ${o.metadata.namespace ?? ''}/${o.metadata.name}`, o]));

/** The one code block of a docs page that contains `fragment`, so that a test runs what the reader would. */
export function codeBlock(page: string, fragment: string): string {
  const blocks = [...readFileSync(fromRoot(page), 'utf8').matchAll(/^```\w+\n([^]*?)^```$/gm)];
  const found = blocks.map((match) => match[1]!).filter((block) => block.includes(fragment));
  if (found.length !== 1) throw new Error(`${page} has ${found.length} code blocks with "${fragment}"`);
  return found[0]!;
}

/** The environment in which a script's `kubectl` is the sandbox's own, and talks to it. */
export const kubectlEnvironment = (cluster: Cluster) => ({
  KUBECONFIG: cluster.kubeconfig,
  KUBECACHEDIR: join(cluster.dir, 'kubectl-cache'),
  PATH: cluster.assets + delimiter + process.env.PATH,
});

/** The path of a folder that exists while the tests of the file, or of the enclosing `describe`, run. */
export function useFolder(prefix: string): string {
  // Not made at once, since no `afterAll` would remove it if the tests are skipped.
  const path = join(tmpdir(), `${prefix}-${randomUUID()}`);
  beforeAll(() => mkdirSync(path, { mode: 0o700 }));
  afterAll(() => rmSync(path, { recursive: true, force: true }));
  return path;
}
