import { labelValue } from '../../lib/core/names.js';
import { controllerOf, type KubeObject, sameKind } from '../../lib/core/objects.js';
import type { ResourceDefinition } from '../../lib/resource/define.js';
import { isRetained } from '../../lib/resource/retain.js';
import type { Parent } from './cluster.js';
import type { LiveChild } from './live-child.js';

/**
 * - `ours`: the instance controls it, or retains it.
 * - `orphan`: nothing controls it, but it was made for the instance, as after a restore or an orphaning delete.
 * - `invited`: it has no owner at all, and the instance asks to adopt it.
 * - `foreign`: someone else's, never to be changed.
 */
type Ownership = 'ours' | 'orphan' | 'invited' | 'foreign';

export function ownershipOf(definition: ResourceDefinition, parent: Parent, child: LiveChild): Ownership {
  const controller = controllerOf(child);
  if (controller && controller.uid === parent.metadata.uid) return 'ours';
  // Names are unique, so a controller with the instance's name and another uid is its dead predecessor.
  if (controller && !(sameKind(controller, definition) && controller.name === parent.metadata.name)) {
    return 'foreign';
  }
  if (hasLabel(definition, parent, child)) return !controller && isRetained(child) ? 'ours' : 'orphan';
  const isAnothers = child.metadata.labels?.[definition.instanceLabel] !== undefined;
  return isAnothers ? 'foreign' : ownershipWithoutLabel(definition, parent, child);
}

function ownershipWithoutLabel(definition: ResourceDefinition, parent: Parent, child: LiveChild): Ownership {
  // A receipt can be forged, so the object must also show that we have applied it.
  const hasReceipt = parent.status?.inventory?.some(({ uid }) => uid === child.metadata.uid);
  if (hasReceipt && child.ours.entry !== 'none') return 'orphan';
  const invited =
    parent.metadata.annotations?.[definition.adoptAnnotation] === 'true' ||
    definition.adopts?.(parent, child) === true;
  return invited && !child.metadata.ownerReferences?.length ? 'invited' : 'foreign';
}

export function hasLabel({ instanceLabel }: ResourceDefinition, parent: Parent, child: KubeObject): boolean {
  return child.metadata.labels?.[instanceLabel] === labelValue(parent.metadata.name);
}
