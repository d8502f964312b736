import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

export const root = fileURLToPath(new URL('..', import.meta.url));

/**
 * Writes the program as one file that needs no node_modules. The image, the tests and the benchmark all run this.
 * @param {string} outfile
 * @param {string} [entry]
 * @returns {Promise<string>} outfile
 */
export async function bundle(outfile, entry = 'operator/main.ts') {
  await build({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    // Bundled CommonJS packages still `require` Node's own modules.
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
    logLevel: 'error',
  });
  return outfile;
}
