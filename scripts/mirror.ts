import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';

function filesAt(root: string, path: string): string[] {
  const entry = statSync(join(root, path), { throwIfNoEntry: false });
  if (!entry) return [];
  if (!entry.isDirectory()) return [path];
  return readdirSync(join(root, path)).flatMap((name) => filesAt(root, join(path, name)));
}

/** The files at or below `paths` that `target` lacks, has in another version, or has though `source` does not. */
export function staleFiles(source: string, target: string, paths: readonly string[]): string[] {
  const read = (path: string): string | undefined =>
    existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  const files = new Set(paths.flatMap((path) => [...filesAt(source, path), ...filesAt(target, path)]));
  return [...files].sort().filter((file) => read(join(source, file)) !== read(join(target, file)));
}

/** Makes each of `files` in `target` what it is in `source`, which may be absent. */
export function copyOver(source: string, target: string, files: readonly string[]): void {
  for (const file of files) {
    if (existsSync(join(source, file))) cpSync(join(source, file), join(target, file));
    else rmSync(join(target, file));
  }
}
