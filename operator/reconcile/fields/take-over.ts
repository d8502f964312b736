import type { ManagedFieldsEntry } from '../../../lib/core/objects.js';
import type { OwnedKind } from '../../../lib/resource/define.js';
import { type FieldPath, fieldSetOf, isApplyBy, pathsOf } from './field-set.js';

/**
 * The managedFields that make us the only owner of what we apply. Apply removes a field only when its last owner
 * drops it, so without this whatever an earlier manager also wrote would stay for ever.
 *
 * `entries` have one for our apply, if only from a dry run. With `fromOthers`, each manager that shares a field with us is
 * taken for the object's earlier author and hands over everything but the labels and annotations that we never set.
 *
 * The version field is left for the apply itself to claim. To own it means that the part's values are from our render.
 */
export function takeOver(
  entries: readonly ManagedFieldsEntry[],
  manager: string,
  fromOthers: boolean,
  { versioned, reservedKeys = [] }: Pick<OwnedKind, 'versioned' | 'reservedKeys'> = {},
): ManagedFieldsEntry[] {
  const ourEntry = entries.find((entry) => isApplyBy(manager, entry));
  const ours = pathsOf(ourEntry?.fieldsV1);
  const applied = new Set(ours.map((path) => JSON.stringify(path)));
  const isApplied = (path: FieldPath): boolean => applied.has(JSON.stringify(path));

  const others = entries.flatMap((entry) => {
    if (entry === ourEntry) return [];
    const theirs = pathsOf(entry.fieldsV1);
    const author = entry.manager === manager || (fromOthers && theirs.some(isApplied));
    if (!author || entry.subresource) return [entry];
    const stays = (path: FieldPath): boolean =>
      entry.manager !== manager &&
      !isApplied(path) &&
      !reservedKeys.some((key) => path.at(-1) === `f:${key}`) &&
      (path.includes('f:metadata') || path[0] === 'f:status');
    ours.push(...theirs.filter((path) => !stays(path)));
    return theirs.some(stays) ? [{ ...entry, fieldsV1: fieldSetOf(theirs.filter(stays)) }] : [];
  });
  const unclaimed = JSON.stringify(versioned?.version.map((name) => `f:${name}`));
  const claimed = ours.filter((path) => JSON.stringify(path) !== unclaimed);
  return [{ ...ourEntry, fieldsV1: fieldSetOf(claimed) }, ...others];
}
