import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from './errors.js';

interface Decoded {
  /** With line feeds for line ends, and no byte order marks. */
  readonly text: string;
  /** Whether kubectl would take the file for JSON, which allows more characters than YAML. */
  readonly json: boolean;
  /** Why the file is not text that can be read. */
  readonly error?: InputError;
}

/** Reads UTF-8, or UTF-16 with a byte order mark as Windows PowerShell writes it. kubectl reads no others. */
export function decode(bytes: Buffer): Decoded {
  const raw = legacyHookDecode(bytes);
  const json = /^\s*\{\s*["}]/.test(raw);
  // YAML 1.1 ends a line at U+0085 too. Files that were joined have marks at the start of lines.
  const text = raw.replace(json ? /\r\n?/g : /\r\n?|\x85/g, '\n').replace(/(?<=\n)\ufeff/g, '');
  const error = lostBytes(raw, bytes)
    ? new InputError('not valid UTF-8 or UTF-16; save the file as UTF-8', text.indexOf('\ufffd'))
    : controlCharacter(text, json);
  return { text, json, error };
}

/** The decoder puts U+FFFD in place of bad bytes. If the author wrote it, the text spells the same bytes again. */
function lostBytes(text: string, bytes: Buffer): boolean {
  if (!text.includes('\ufffd')) return false;
  const spellings = [Buffer.from(text), Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le').swap16()];
  return !spellings.some((spelling) => spelling.equals(bytes.subarray(-spelling.length)));
}

function controlCharacter(text: string, json: boolean): InputError | undefined {
  const control = (json ? /[^\t\n -\uffff]/ : /[^\P{Cc}\t\n]|[\ufffe\uffff]/u).exec(text);
  if (!control) return undefined;
  const code = control[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  const advice =
    code === '0000' ? 'save the file as UTF-8 text' : `remove it, or write "\\u${code}" in double quotes`;
  return new InputError(`the control character U+${code} is not allowed; ${advice}`, control.index);
}
