import { withValueAt } from '../../lib/core/json.js';
import type { ResourceDefinition } from '../../lib/resource/define.js';
import { isFromHook } from '../../lib/resource/errors.js';
import type { Render, RenderedChild } from '../../lib/resource/render.js';
import { type Children, StartOver } from './children.js';
import type { Cluster, Parent } from './cluster.js';
import { CHILDREN_DIFFER, type Failure, failureOf } from './failures.js';
import { planChild, receiptFor, untilSuccess } from './plan.js';
import { fateOf, leftovers } from './prune.js';
import { ChildWriter } from './write.js';

/** Finds out whether a suspended instance's children match its render, and changes none of them. */
export async function inspect(
  cluster: Cluster,
  definition: ResourceDefinition,
  parent: Parent,
  children: Children,
  render: Render,
): Promise<Failure[]> {
  const matches = async (rendered: RenderedChild): Promise<boolean> => {
    const { id, kind, manifest } = rendered;
    if (!(await cluster.isInstalled(kind))) return false;
    if (!children.live.has(id) && !children.wasRead(id)) await children.startOver(rendered);
    const [live, receipt] = [children.live.get(id), children.receipts.get(id)];
    // If the instance has moved to another shard, its children follow only when it resumes.
    const shard = ['metadata', 'labels', definition.shardLabel];
    const inShard = live
      ? withValueAt(manifest, shard, live.metadata.labels?.[definition.shardLabel])
      : manifest;
    const child = untilSuccess({ ...rendered, manifest: inShard }, live, receipt);
    const step = planChild({ definition, parent, child, live, receipt });
    if (receipt || step.do !== 'apply' || step.action === 'adopted')
      return ['nothing', 'expired'].includes(step.do);
    // The status was lost, and with it the receipt. A dry run can tell instead.
    if (await new ChildWriter(cluster, definition, parent, child).wouldChange(step.live)) return false;
    children.receipts.set(id, receiptFor(parent, child, step.live));
    return true;
  };

  try {
    for (const child of render.children) if (!(await matches(child))) return [CHILDREN_DIFFER];
  } catch (error) {
    if (error instanceof StartOver || isFromHook(error)) throw error;
    return [failureOf(error, 'Reading the children', definition)];
  }
  const inPlace = new Map(render.children.map(({ id }) => [id, children.live.get(id)]));
  const left = leftovers(definition, parent, render, children.live);
  return left.every((leftover) => fateOf(leftover, render, inPlace) === 'keep') ? [] : [CHILDREN_DIFFER];
}
