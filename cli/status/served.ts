import type { StringMap } from '../../lib/core/objects.js';
import type { ResourceDefinition } from '../../lib/resource/define.js';
import type { Lease } from '../../operator/runtime/leader/lease.js';

/** The share of the cluster that an operator serves. */
export interface Scope {
  /** Empty for all of them. */
  readonly namespaces: readonly string[];
  readonly labelSelector?: string;
}

const annotationOf = ({ group, plural }: ResourceDefinition): string => `${plural}.${group}/served`;

/** The annotations by which a leader's Lease says what it serves. The Lease is renewed anyway, so they cost no request. */
export function servedAnnotations(resources: readonly ResourceDefinition[], scope: Scope): StringMap {
  return Object.fromEntries(resources.map((each) => [annotationOf(each), JSON.stringify(scope)]));
}

/** Undefined if the Lease is not that of the resource's operator, or does not say. */
export function servedBy({ metadata }: Lease, definition: ResourceDefinition): Scope | undefined {
  try {
    const served = JSON.parse(metadata.annotations?.[annotationOf(definition)] ?? '') as Scope;
    return Array.isArray(served.namespaces) ? served : undefined;
  } catch {
    // An older operator writes no annotation. Its Lease has the manager's bare name only if it serves everything.
    return metadata.name === definition.manager ? { namespaces: [] } : undefined;
  }
}
