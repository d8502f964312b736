import { expect, test } from '@jest/globals';
import { cpuSecondsIn, peakMiBIn } from './usage.js';

test('CPU is user plus system time, whatever the program is called', () => {
  expect(cpuSecondsIn('42 (a) b) S 1 42 42 0 -1 4194304 900 0 3 0 250 31 7 7 20 0 11')).toBe(2.81);
});

test('peak memory is the resident peak', () => {
  expect(peakMiBIn('VmPeak:\t 999999 kB\nVmHWM:\t  153600 kB\nVmRSS:\t  1024 kB\n')).toBe(150);
});

test('without /proc there is no figure, rather than zero', () => {
  expect([cpuSecondsIn(''), peakMiBIn('')]).toEqual([NaN, NaN]);
});
