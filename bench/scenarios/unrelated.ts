import type { KubeObject } from '../../lib/index.js';
import type { Sandbox } from '../../sandbox/index.js';
import { type Bench, progress } from '../harness/bench.js';
import { type Footprint, footprint, serve } from '../harness/cold-start.js';
import { IMAGE, inParallel, sandboxWith, within } from '../harness/sites.js';
import { ratioAtMost, type Report, rowsOf } from '../report/report.js';

function strangers(index: number, namespace: string): KubeObject[] {
  const labels = { app: `other-${index}` };
  const metadata = { name: labels.app, namespace, labels };
  const spec = { containers: [{ name: 'main', image: IMAGE }] };
  const template = { metadata: { labels }, spec };
  return [
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: { selector: { matchLabels: labels }, template },
    },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { text: 'x'.repeat(1024) } },
    { apiVersion: 'v1', kind: 'Pod', metadata, spec },
  ];
}

async function footprints(bench: Bench, sandbox: Sandbox): Promise<Footprint[]> {
  const runs = [];
  while (runs.length < bench.options.rounds) runs.push(await footprint(bench, sandbox));
  return runs;
}

export async function unrelated(bench: Bench): Promise<Report> {
  const { sites, unrelated: count } = bench.options;
  progress(`unrelated: ${sites} sites alone`);
  const runs = await within(await sandboxWith({ sites }), async (sandbox) => {
    await serve(bench, bench.ours, sandbox, sites);
    const without = await footprints(bench, sandbox);
    progress(`unrelated: adding ${count} objects of each kind`);
    const namespace = await sandbox.namespace('others');
    await inParallel(count, async (index) => {
      for (const object of strangers(index, namespace)) await sandbox.client.create(object);
    });
    return { without, with: await footprints(bench, sandbox) };
  });

  const row = rowsOf(runs);
  const memory = [
    row('peak memory', 'MiB', (run) => run.peakMiB),
    row('live heap', 'MiB', (run) => run.heapMiB),
  ];
  return {
    title: `${sites} sites beside ${count} unrelated Deployments, and as many ConfigMaps and Pods`,
    rows: [...memory, row('cached objects', '', (run) => run.cachedObjects)],
    targets: memory.map((each) => ratioAtMost(1.1, each, 'with', 'without')),
  };
}
