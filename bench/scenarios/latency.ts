import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeObject } from '../../lib/index.js';
import type { Sandbox } from '../../sandbox/index.js';
import { type Bench, progress } from '../harness/bench.js';
import { serve } from '../harness/cold-start.js';
import { type Running, start } from '../harness/process.js';
import { inParallel, sandboxWith, site, within } from '../harness/sites.js';
import { Stopwatch } from '../harness/stopwatch.js';
import { atMost, type Report, rowsOf } from '../report/report.js';
import { median, percentile } from '../report/statistics.js';
import { figure } from '../report/table.js';

/** The most sites that one series of probes uses. It changes each only once, so that no repair looks like a fight. */
const PROBES = 300;
const RECHECK_PROBE_EVERY_MS = 100;
const BURST_PROBE_EVERY_MS = 150;
const DEPTH = /^workqueue_depth/;

type Probe = (site: KubeObject) => Promise<number>;

/** Starts a probe at each tick for as long as `load` lasts, whether or not earlier ones have ended. */
async function during(
  load: Promise<unknown>,
  everyMs: number,
  sites: KubeObject[],
  probe: Probe,
): Promise<number[]> {
  const ended = load.then(() => true);
  const times: Promise<number>[] = [];
  for (const each of sites) {
    const time = probe(each);
    // It is awaited below. Until then, a failure must not count as unhandled.
    time.catch(() => undefined);
    times.push(time);
    if (await Promise.race([ended, sleep(everyMs, false)])) break;
  }
  await ended;
  return Promise.all(times);
}

/** Two sets of sites, each spread evenly over all of them and so over the queue. */
function probeSites(sites: number): { edited: KubeObject[]; drifted: KubeObject[] } {
  const count = Math.min(PROBES, Math.floor(sites / 2));
  // A prime stride visits every slot once, in an order unlike the queue's.
  const slots = Array.from(
    { length: count },
    (_, index) => ((index * 307) % count) * Math.floor(sites / count),
  );
  return { edited: slots.map((slot) => site(slot)), drifted: slots.map((slot) => site(slot + 1)) };
}

async function rechecked(running: Running, sites: number): Promise<number> {
  const done = async (): Promise<boolean> => {
    const metric = await running.metrics();
    return metric(/^controller_runtime_reconcile_total/) >= sites && metric(DEPTH) === 0;
  };
  await running.until('the re-check ended', done, 250);
  return (Date.now() - running.startedAt) / 1000;
}

/** Creates the new sites as fast as the API server takes them. Gives the deepest queue seen until it is empty again. */
async function burst({ options }: Bench, sandbox: Sandbox, running: Running): Promise<number> {
  let created = 0;
  let deepest = 0;
  const drained = async (): Promise<boolean> => {
    const depth = (await running.metrics())(DEPTH);
    deepest = Math.max(deepest, depth);
    return created === options.burst && depth === 0;
  };
  await Promise.all([
    inParallel(options.burst, (index) =>
      sandbox.client.create(site(options.manySites + index)).then(() => created++),
    ),
    running.until('the burst ended', drained),
  ]);
  return deepest;
}

async function measure(bench: Bench, sandbox: Sandbox): Promise<Report> {
  const { manySites, rounds, burst: burstSites } = bench.options;
  const { edited, drifted } = probeSites(manySites);
  const namespace = await sandbox.namespace('quiet');
  const elsewhere = Array.from({ length: PROBES }, (_, index) =>
    site(index, { name: `quiet-${index}`, namespace }),
  );
  const stopwatch = await Stopwatch.on(sandbox, [...edited, ...drifted, ...elsewhere]);
  const editsAndRepairs = (load: Promise<unknown>, everyMs: number): Promise<[number[], number[]]> =>
    Promise.all([
      during(load, everyMs, edited, (each) => stopwatch.edit(each)),
      during(load, everyMs, drifted, (each) => stopwatch.repair(each)),
    ]);

  const restarts = [];
  for (let round = 1; round <= rounds; round++) {
    progress(`latency: restart ${round} of ${rounds}`);
    const running = await start(bench, bench.ours, sandbox);
    await running.ready();
    const readySeconds = (Date.now() - running.startedAt) / 1000;
    const load = rechecked(running, manySites);
    const [edits, repairs] = await editsAndRepairs(load, RECHECK_PROBE_EVERY_MS);
    restarts.push({ readySeconds, doneSeconds: await load, edits, repairs });
    await running.settled();
    await running.stop();
  }

  progress(`latency: a burst of ${burstSites}`);
  const running = await start(bench, bench.ours, sandbox);
  await running.settled();
  const load = burst(bench, sandbox, running);
  const [[edits, repairs], creations] = await Promise.all([
    editsAndRepairs(load, BURST_PROBE_EVERY_MS),
    during(load, BURST_PROBE_EVERY_MS, elsewhere, (each) => stopwatch.create(each)),
  ]);
  await running.stop();

  const series = {
    'edit in a re-check': [restarts.flatMap((each) => each.edits)],
    'repair in a re-check': [restarts.flatMap((each) => each.repairs)],
    'edit in a burst': [edits],
    'repair in a burst': [repairs],
    'new site in another namespace': [creations],
  };
  const row = rowsOf(series);
  const p99 = row('p99', 'ms', (times) => percentile(times, 99));
  const [ready, done] = [
    restarts.map((each) => each.readySeconds),
    restarts.map((each) => each.doneSeconds),
  ].map((seconds) => figure(median(seconds)));
  return {
    title: `Reaching a Deployment under load, with ${manySites} sites`,
    rows: [
      row('median', 'ms', median),
      p99,
      row('worst', 'ms', (times) => Math.max(...times)),
      row('samples', '', (times) => times.length),
    ],
    targets: Object.keys(series).map((column) => atMost(1000, p99, column)),
    notes: [
      `A restart filled its caches in ${ready} s and ended its re-check at ${done} s. A change made before the caches are filled waits for them.`,
      `The burst of ${burstSites} sites queued up to ${await load}.`,
    ],
  };
}

export async function latency(bench: Bench): Promise<Report> {
  const {
    filled,
    options: { manySites },
  } = bench;
  if (filled) return within(filled, (sandbox) => measure(bench, sandbox));
  progress(`latency: creating and serving ${manySites} sites`);
  return within(await sandboxWith({ sites: manySites }), async (sandbox) => {
    await serve(bench, bench.ours, sandbox, manySites);
    return measure(bench, sandbox);
  });
}
