import type { AuditEntry } from '../../sandbox/index.js';
import { type Bench, progress } from '../harness/bench.js';
import { type Running, start } from '../harness/process.js';
import { breakdownOf, lastAnswerIn, statusWritesIn, writesIn } from '../harness/requests.js';
import { IMAGE, inParallel, sandboxWith, setImage, site, within } from '../harness/sites.js';
import { type Report, rowsOf } from '../report/report.js';

const RECONCILES = /^controller_runtime_reconcile_total/;

interface Run {
  readonly requests: readonly AuditEntry[];
  readonly reconciles: number;
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly peakMiB: number;
}

/** Waits until every site is Ready, and stays so while the operator comes to rest. */
export async function allReady(running: Running, sites: number): Promise<void> {
  const ready = async (): Promise<boolean> =>
    (await running.metrics())(/^operator_instances.*"ready"/) === sites;
  await running.ready();
  do {
    await running.until('every site was ready', ready);
    await running.settled();
  } while (!(await ready()));
}

async function measure(running: Running, sites: number, since: number, before?: Run): Promise<Run> {
  await allReady(running, sites);
  const requests = running.requests(since);
  const { cpuSeconds, peakMiB } = running.usage();
  return {
    requests,
    reconciles: (await running.metrics())(RECONCILES) - (before?.reconciles ?? 0),
    seconds: (lastAnswerIn(statusWritesIn(requests), since) - since) / 1000,
    cpuSeconds: cpuSeconds - (before?.cpuSeconds ?? 0),
    peakMiB,
  };
}

export async function rollout(bench: Bench): Promise<Report> {
  const { sites } = bench.options;
  progress(`rollout: ${sites} new sites, with the controller manager`);
  const runs = await within(await sandboxWith({ sites, controllerManager: true }), async (sandbox) => {
    const running = await start(bench, bench.ours, sandbox);
    const first = await measure(running, sites, running.startedAt);
    progress('rollout: a new image for each');
    const since = Date.now();
    await inParallel(sites, (index) => setImage(sandbox, site(index), `${IMAGE}-next`));
    const second = await measure(running, sites, since, first);
    await running.stop();
    return { 'new site': [first], 'new image': [second] };
  });

  const row = rowsOf(runs);
  return {
    title: `${sites} rollouts at once`,
    rows: [
      row('requests per rollout', '', (run) => run.requests.length / sites),
      row('of which writes', '', (run) => writesIn(run.requests).length / sites),
      row('of which to status', '', (run) => statusWritesIn(run.requests).length / sites),
      row('reconciles per rollout', '', (run) => run.reconciles / sites),
      row('until all are Ready', 's', (run) => run.seconds),
      row('operator CPU', 's', (run) => run.cpuSeconds),
      row('peak memory so far', 'MiB', (run) => run.peakMiB),
    ],
    targets: [],
    notes: Object.entries(runs).map(
      ([name, [run]]) => `Requests for a ${name}: ${breakdownOf(run?.requests ?? [])}`,
    ),
  };
}
