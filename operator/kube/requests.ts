import type { Kind, KubeObject } from '../../lib/core/objects.js';
import type { Api, ApiRequest, Target } from './api.js';
import { tolerate } from './errors.js';

type Named = Pick<Target, 'namespace' | 'name'>;

/** Spares the server a second parse, whose warnings nobody would read. An apply refuses unknown fields anyway. */
const UNCHECKED = { fieldValidation: 'Ignore' };

/** Whether the text can stand for one object in a URL. Anything else would address a whole collection, or worse. */
export function isObjectName(name: string | undefined): boolean {
  return name !== undefined && !['', '.', '..'].includes(name) && !/[/%]/.test(name);
}

function target(kind: Kind, { namespace, name }: Named): Target {
  if (!isObjectName(name))
    throw new Error(`${JSON.stringify(name)} is not a name that a ${kind.kind} can have`);
  return { kind, namespace, name };
}

export async function getOrUndefined(api: Api, kind: Kind, named: Named): Promise<KubeObject | undefined> {
  return api.request({ method: 'GET', ...target(kind, named) }).catch(tolerate(404));
}

/**
 * A forced server-side apply that succeeds only on exactly `live`. Without `live` it only creates: no object is at
 * version 1, and the server ignores the version when there is no object.
 */
export function applyRequest(
  kind: Kind,
  manifest: KubeObject,
  live: KubeObject | undefined,
  manager: string,
  dryRun = false,
): ApiRequest {
  const preconditions = { uid: live?.metadata.uid, resourceVersion: live?.metadata.resourceVersion ?? '1' };
  return {
    method: 'PATCH',
    ...target(kind, manifest.metadata),
    contentType: 'application/apply-patch+yaml',
    query: { fieldManager: manager, ...UNCHECKED, force: true, dryRun: dryRun ? 'All' : undefined },
    body: { ...manifest, metadata: { ...manifest.metadata, ...preconditions } },
  };
}

/** Sets whole fields, named by their slash-separated paths, on exactly this version of `live`. */
export function patchRequest(
  kind: Kind,
  live: KubeObject,
  fields: Readonly<Record<string, unknown>>,
  manager: string,
): ApiRequest {
  const guarded = { 'metadata/resourceVersion': live.metadata.resourceVersion, ...fields };
  return {
    method: 'PATCH',
    ...target(kind, live.metadata),
    contentType: 'application/json-patch+json',
    query: { fieldManager: manager, ...UNCHECKED },
    body: Object.entries(guarded).map(([path, value]) =>
      value === undefined ? { op: 'remove', path: `/${path}` } : { op: 'add', path: `/${path}`, value },
    ),
  };
}

export function deleteRequest(kind: Kind, { metadata }: KubeObject): ApiRequest {
  const preconditions = { uid: metadata.uid, resourceVersion: metadata.resourceVersion };
  return {
    method: 'DELETE',
    ...target(kind, metadata),
    body: { preconditions, propagationPolicy: 'Background' },
  };
}

/** Asks whether the manifest would be accepted as a new object, without storing it. */
export function trialCreateRequest(kind: Kind, manifest: KubeObject): ApiRequest {
  const { name, ...metadata } = manifest.metadata;
  return {
    method: 'POST',
    kind,
    namespace: metadata.namespace,
    query: { dryRun: 'All' },
    body: { ...manifest, metadata: { ...metadata, generateName: 'trial-' } },
  };
}
