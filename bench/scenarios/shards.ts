import { type KubeObject, webSite } from '../../lib/index.js';
import { type Bench, progress } from '../harness/bench.js';
import { footprint, serve } from '../harness/cold-start.js';
import { sandboxWith, site, within } from '../harness/sites.js';
import { ratioAtMost, type Report, rowsOf } from '../report/report.js';

export async function shards(bench: Bench): Promise<Report> {
  const { sites } = bench.options;
  const make = (index: number): KubeObject =>
    site(index, { labels: { [webSite.shardLabel]: index % 2 ? 'b' : 'a' } });
  const only = (shard: string): string[] => [`--watch-label-selector=${webSite.shardLabel}=${shard}`];
  progress(`shards: ${sites} sites`);
  const runs = await within(await sandboxWith({ sites, make }), async (sandbox) => {
    await serve(bench, bench.ours, sandbox, sites);
    return {
      unsharded: [await footprint(bench, sandbox)],
      'shard a': [await footprint(bench, sandbox, only('a'))],
      'shard b': [await footprint(bench, sandbox, only('b'))],
      'empty shard': [await footprint(bench, sandbox, only('none'))],
    };
  });

  const row = rowsOf(runs);
  const emptyMiB = runs['empty shard'][0]?.heapMiB ?? NaN;
  const cache = [
    row('cached objects', '', (run) => run.cachedObjects),
    row("live heap beyond an empty shard's", 'MiB', (run) => run.heapMiB - emptyMiB),
  ];
  return {
    title: `${sites} sites in two shards`,
    rows: [
      ...cache,
      row('live heap', 'MiB', (run) => run.heapMiB),
      row('peak memory', 'MiB', (run) => run.peakMiB),
    ],
    targets: cache.flatMap((each) =>
      ['shard a', 'shard b'].map((shard) => ratioAtMost(0.6, each, shard, 'unsharded')),
    ),
  };
}
