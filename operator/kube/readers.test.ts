import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { jsonReader, watchReader } from './readers.js';

function read(...chunks: string[]) {
  const events: unknown[] = [];
  const reader = watchReader((event) => events.push(event));
  for (const chunk of chunks) reader.write(chunk);
  reader.end();
  return events;
}

test('a watch gives the same events however its text is divided', () => {
  const texts = fc.array(fc.string({ unit: 'binary' }));
  const property = fc.property(texts, fc.integer({ min: 1, max: 80 }), (messages, size) => {
    const events = messages.map((message) => ({ type: 'ADDED', object: { message } }));
    const stream = events.map((event) => `${JSON.stringify(event)}\n`).join('');
    expect(read(...(stream.match(new RegExp(`.{1,${size}}`, 'gs')) ?? []))).toEqual(events);
  });
  fc.assert(property, { seed: 1 });
});

test('a reply that ends halfway is an error', () => {
  expect(() => read('{"type":"ADDED","object":{}}\n{"type":"ADD')).toThrow('cut short');
  const reader = jsonReader();
  reader.write('{"items":[');
  expect(() => reader.end()).toThrow('cut short');
});

test('an ERROR event is a refusal, with its code and its delay', () => {
  const object = { code: 429, message: 'busy', details: { retryAfterSeconds: 3 } };
  expect(() => read(`${JSON.stringify({ type: 'ERROR', object })}\n`)).toThrow(
    expect.objectContaining({ name: 'ApiError', code: 429, message: 'busy', retryAfterMs: 3000 }),
  );
});
