import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { parseAllDocuments } from 'yaml';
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
