import { Composer, CST, type Document, Lexer, Parser, type YAMLError } from 'yaml';
import { InputError } from './errors.js';
import { LIMITS } from './limits.js';

/** Scalars stay text here, and duplicate keys stay in: `readContent` judges both as kubectl does. */
const OPTIONS = { schema: 'failsafe', resolveKnownTags: false, uniqueKeys: false, merge: false } as const;

/** The parser's words for the commonest slips name its own state, and not what to change. */
const ADVICE: Partial<Record<YAMLError['code'], string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'check the indentation, and quote a value that contains ": "',
  MULTILINE_IMPLICIT_KEY: 'check the indentation, and that a colon and a space follow each key',
  TAB_AS_INDENT: 'indent with spaces',
};

export const TOO_DEEP = `nested deeper than the limit of ${LIMITS.nesting} levels`;

/** The syntax trees of a file, one at a time, so that memory follows the largest document and not the file. */
export function parseDocuments(text: string, json: boolean): Generator<Document.Parsed> {
  return new Composer(OPTIONS).compose(syntaxTokens(text, json));
}

/** The first error only, since those after it tend to be its echoes. */
export function syntaxError({ errors }: Document.Parsed): InputError | undefined {
  // kubectl needs no space between a closing quote or bracket and a comment.
  const error = errors.find(({ message }) => !message.startsWith('Comments must be separated'));
  if (!error) return undefined;
  const advice = ADVICE[error.code];
  return new InputError(`syntax error: ${error.message}${advice ? `; ${advice}` : ''}`, error.pos[0]);
}

/** Drives the parser by hand, to refuse what is past a limit before it has been built. */
function* syntaxTokens(text: string, json: boolean): Generator<CST.Token> {
  const lexer = new Lexer();
  const parser = new Parser();
  let count = 0;
  let brackets = 0;
  for (const token of lexer.lex(text)) {
    if (token === '{' && parser.stack.length === 0) yield* parser.next(CST.DOCUMENT);
    yield* parser.next(token);
    count = parser.stack.length === 0 || token === '---' ? 0 : count + 1;
    if (count > LIMITS.documentTokens) {
      const message = `a document is past the limit of ${LIMITS.documentTokens} tokens; split it with "---"`;
      throw new InputError(message, parser.offset);
    }
    // The stack also holds the document and the scalar at hand.
    if (parser.stack.length > LIMITS.nesting + 2) throw new InputError(TOO_DEEP, parser.offset);

    // kubectl lets the later lines of a bracketed or quoted value start in any column. The lexer has no option
    // for that, so this sets its private field. A test against kubectl guards it.
    if (opensValue(token, text.charAt(parser.offset))) Object.assign(lexer, { indentNext: 0 });

    // JSON objects may follow one another with no separator, as jq writes them.
    if (json && token === '{') brackets++;
    if (json && token === '}' && --brackets === 0) {
      yield* parser.end();
      yield { type: 'doc-end', offset: parser.offset, source: '' };
    }
  }
  yield* parser.end();
}

function opensValue(token: string, next: string): boolean {
  return token === '[' || token === '{' || (token === ' ' && (next === '"' || next === "'"));
}
