import { expect, test } from '@jest/globals';
import { atMost, ratioAtMost, rowsOf, summarize } from './report.js';
import { figure, toMarkdown } from './table.js';

const time = rowsOf({ ours: [{ s: 9 }, { s: 30 }, { s: 12 }], go: [{ s: 8 }] })('time', 's', (run) => run.s);
const targets = [
  ratioAtMost(1.25, time, 'ours', 'go'),
  atMost(12, time, 'ours'),
  ratioAtMost(0.5, time, 'ours', 'kopf'),
];
const summary = summarize({ title: 'Start', rows: [time], targets, notes: ['A note'] });

test('a target is judged on medians, and one whose peer was skipped is neither met nor missed', () => {
  expect(summary.targets.map(({ value, met }) => [value, met])).toEqual([
    [1.5, false],
    [12, true],
    [NaN, null],
  ]);
});

test('the JSON keeps every sample beside the median and the spread', () => {
  expect(summary.rows[0].cells.ours).toEqual({ median: 12, min: 9, max: 30, samples: [9, 30, 12] });
});

test('the tables are Markdown', () => {
  expect(toMarkdown(summary)).toBe(`### Start

|      | ours        | go  |
| ---- | ----------- | --- |
| time | 12 s (9–30) | 8 s |

| Target            | Result | At most | Met          |
| ----------------- | ------ | ------- | ------------ |
| time, ours ÷ go   | 1.5×   | 1.25×   | NO           |
| time, ours        | 12 s   | 12 s    | yes          |
| time, ours ÷ kopf | –      | 0.5×    | not measured |

- A note`);
});

test('figures have three significant digits', () => {
  expect([0, 0.012345, 4.019, 99.96, 12345.6, NaN].map(figure)).toEqual([
    '0',
    '0.0123',
    '4.02',
    '100',
    '12346',
    '–',
  ]);
});
