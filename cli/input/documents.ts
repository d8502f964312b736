import { LineCounter } from 'yaml';
import { decode } from './decode.js';
import { InputError } from './errors.js';
import type { InputFile } from './files.js';
import { LIMITS, mebibytes } from './limits.js';
import { parseDocuments, syntaxError } from './parse.js';
import { type Aliased, type Located, readContent } from './values.js';

type Read =
  | { readonly content: Located; readonly aliased: Aliased; readonly place: (offset: number) => string }
  | { readonly error: string };

/** The documents of all the files. Aliases are counted across them, or many small documents would add up to a huge input. */
export async function* documentsIn(
  files: AsyncIterable<InputFile> | Iterable<InputFile>,
): AsyncGenerator<Read, void, undefined> {
  let [values, characters] = [0, 0];
  for await (const file of files) {
    for (const read of documentsOf(file)) {
      if ('content' in read) {
        values += read.aliased.values;
        characters += read.aliased.characters;
        if (values > LIMITS.allAliasValues || characters > LIMITS.allAliasCharacters) {
          const limit = `${LIMITS.allAliasValues} values or ${mebibytes(LIMITS.allAliasCharacters)}`;
          const error = `aliases expand past the limit of ${limit} in the whole input; pass fewer objects at a time`;
          return yield { error: `${read.place(read.content.offset)}: ${error}` };
        }
      }
      yield read;
    }
  }
}

/** The documents of a file. One that cannot be read gives an error, and those after it are still read. */
export function* documentsOf(file: InputFile): Generator<Read, void, undefined> {
  if ('error' in file) return yield { error: `${file.name}: ${file.error}` };
  const { text, json, error: notText } = decode(file.bytes);
  const place = placer(file.name, text);
  const failure = (error: unknown): Read => {
    if (!(error instanceof InputError)) throw error;
    return { error: `${place(error.offset)}: ${error.message}` };
  };
  if (notText) return yield failure(notText);

  try {
    for (const document of parseDocuments(text, json)) {
      const error = syntaxError(document, text);
      try {
        yield error ? failure(error) : { ...readContent(document.contents, text), place };
      } catch (error) {
        yield failure(error);
      }
    }
  } catch (error) {
    yield failure(error);
  }
}

/** Turns offsets into `file:line:column`, which editors and CI logs make a link of. */
function placer(name: string, text: string): (offset: number) => string {
  const lines = new LineCounter();
  let start = 0;
  return (offset) => {
    for (; start <= offset; start = text.indexOf('\n', start) + 1 || Infinity) lines.addNewLine(start);
    const { line, col } = lines.linePos(offset);
    return `${name}:${line}:${col}`;
  };
}
