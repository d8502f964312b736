// A small kind, Note, and files of it, for the tests of cli/input.
import { load } from '../../cli/input/load.js';
import { defineResource, InvalidSpecError, s } from '../../lib/index.js';

const note = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Note',
  schema: {
    spec: s.object({
      text: s.string(),
      copies: s.withDefault(s.integer({ maximum: 10 }), 1),
      pages: s.optional(s.map(s.string())),
      tags: s.optional(s.array(s.string())),
    }),
  },
  owns: [],
  render(_, { spec }) {
    if (spec.text === 'refuse') throw new InvalidSpecError('This text cannot be rendered.');
  },
});

export const yaml = (name = 'a', spec = 'text: hé') =>
  `apiVersion: example.com/v1\nkind: Note\nmetadata:\n  name: ${name}\nspec:\n  ${spec}\n`;
export const object = (name = 'a') => ({
  apiVersion: 'example.com/v1',
  kind: 'Note',
  metadata: { name },
  spec: { text: 'hé' },
});

export const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');

/** Loads each text as a file of its own, named `0.yaml`, `1.yaml` and so on. */
export function read(input: string | Buffer | string[], options = {}): Promise<any[]> {
  const files = [input].flat().map((text, i) => ({ name: `${i}.yaml`, bytes: Buffer.from(text) }));
  return load(files, { resources: [note], ...options }, (loaded) => loaded.object);
}

/** The lines with which `read` refuses the input, or none. */
export const errors = (...args: Parameters<typeof read>) =>
  read(...args).then(
    () => [],
    (error) => (error.name === 'UserError' ? error.message.split('\n') : Promise.reject(error)),
  );
