import { describe, expect, test } from '@jest/globals';
import { errors, read, yaml } from '../../test/support/notes.js';

describe('a value that would not arrive as it was written is refused:', () => {
  test.each([
    ['!!binary iVBORw0KGgo=', 'is not UTF-8 text'],
    ['!!binary a*Gk', 'is not valid base64'],
    ['!!binary aGk=aGk=', 'is not valid base64'],
    ['!!int abc', '"abc" is not a !!int'],
    ['!!null x', '"x" is not a !!null'],
    ['!!bool 1', '"1" is not a !!bool'],
    ['!include page.html', 'the tag !include means nothing'],
    ['!secret', 'the tag !secret means nothing'],
    ['! grep x', 'the tag ! means nothing'],
    ['&copy; Acme', '&copy; is not a valid anchor'],
    ['"\\ud83d"', '"\\ud83d" is half of a character'],
    ['|\n      a\u2028      b', 'Unicode line separator'],
    ['"a\\\n\n      b"', 'empty line after a backslash'],
    ['|2\n         ', 'nothing but spaces'],
  ])('%j', async (value, cause) => {
    const lines = await errors(yaml('a', `text: x\n  pages:\n    index: ${value}`));
    expect(lines).toEqual([expect.stringContaining(cause)]);
    expect(lines[0]).toContain('0.yaml:8:5: Note "a": spec.pages.index: ');
  });

  test.each([
    ['a key', 'pages: {!!binary /w==: x}', /spec.pages\["\/w=="\]: .*not UTF-8/],
    ['a rounded number', 'pages: {9007199254740993: x}', /9007199254740993 would be rounded/],
    ['an item', 'tags: [a, !!binary /w==]', /spec.tags\[1\]: .*not UTF-8/],
    ['a list', 'tags: !reset []', /spec.tags: the tag !reset/],
    ['a merged field', '<<: {pages: {a: !!binary /w==}}', /spec.pages.a: .*not UTF-8/],
  ])('%s', async (_, field, message) => {
    expect(await errors(yaml('a', `text: x\n  ${field}`))).toEqual([expect.stringMatching(message)]);
  });

  test('an alias of a value in another kind', async () => {
    const note = '{apiVersion: example.com/v1, kind: Note, metadata: {name: a}, spec: {text: *logo}}';
    const input = `kind: List\nitems:\n- {kind: Other, data: &logo !!binary /w==}\n- ${note}`;
    expect(await errors(input)).toEqual([expect.stringMatching(/:4:\d+: Note "a": spec.text: .*not UTF-8/)]);
  });
});

describe.each(['constructor', '__proto__', 'toString'])('%s is text like any other', (word) => {
  test('as a key of a map, also a merged one', async () => {
    for (const pages of [`{${word}: x}`, `{<<: {${word}: x}}`, `{&${word} ${word}: x}`]) {
      const [{ spec }] = await read(yaml('a', `text: x\n  pages: ${pages}`));
      expect(Object.entries(spec.pages)).toEqual([[word, 'x']]);
    }
  });

  test('as an unknown field', async () => {
    expect(await errors(yaml('a', `text: x\n  ${word}: {copies: 2}`))).toEqual([
      expect.stringContaining(`0.yaml:7:3: Note "a": spec.${word}: unknown field`),
    ]);
  });

  test('in the type of another kind', async () => {
    const others = [`{kind: ${word}, apiVersion: ${word}}`, `{kind: Other, apiVersion: {${word}: x}}`];
    expect(await errors(others)).toEqual([
      expect.stringContaining(`only: ${word} (${word}), Other (no apiVersion)`),
    ]);
  });
});
