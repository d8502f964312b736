import type { ResourceDefinition } from '../../lib/resource/define.js';
import { labelValue } from '../../lib/resource/names.js';
import { controllerOf, type KubeObject, sameKind } from '../../lib/resource/objects.js';

/**
 * - `ours`: the instance controls it.
 * - `orphan`: nothing does, and it carries the instance's label, as after a restore or an orphaning delete.
 * - `invited`: it has no owner at all, and the instance is annotated to adopt.
 * - `foreign`: someone else's, never to be changed.
 */
export type Ownership = 'ours' | 'orphan' | 'invited' | 'foreign';

export function ownershipOf(
  definition: ResourceDefinition,
  parent: KubeObject,
  child: KubeObject,
): Ownership {
  const controller = controllerOf(child);
  if (controller && controller.uid === parent.metadata.uid) return 'ours';
  // Names are unique, so a controller with the instance's name and another uid is its dead predecessor.
  if (controller && !(sameKind(controller, definition) && controller.name === parent.metadata.name))
    return 'foreign';

  const label = child.metadata.labels?.[definition.instanceLabel];
  if (label === labelValue(parent.metadata.name)) return 'orphan';
  const invited = parent.metadata.annotations?.[definition.adoptAnnotation] === 'true';
  return invited && label === undefined && !child.metadata.ownerReferences?.length ? 'invited' : 'foreign';
}
