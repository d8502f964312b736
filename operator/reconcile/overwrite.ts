import { canonicalJson, isRecord, valueAt } from '../../lib/resource/json.js';
import type { KubeObject } from '../../lib/resource/objects.js';

/** Stands for any item of a list. The server's indexes count in a merged object that we never see. */
const ITEM = '[]';

/**
 * Ways to undo an edit that makes our apply invalid, least destructive first. Apply only merges, so a Service port
 * changed by hand comes back beside ours, under the same name. Each result is `live` with our version of the
 * refused fields, then of what holds them, and so on outwards.
 */
export function overwrites(
  live: KubeObject,
  manifest: KubeObject,
  refusedFields: readonly string[],
): KubeObject[] {
  const paths = refusedFields.map(parsePath).filter(([root]) => root !== 'metadata');
  const depth = Math.max(0, ...paths.map((path) => path.length));
  const results = Array.from({ length: depth }, (_, outwards) =>
    paths.reduce<unknown>(
      (object, path) => replace(object, manifest, path.slice(0, Math.max(path.length - outwards, 1))),
      live,
    ),
  );
  const distinct = new Map(results.map((result) => [canonicalJson(result), result as KubeObject]));
  distinct.delete(canonicalJson(live));
  return [...distinct.values()];
}

/** `spec.ports[1].name` and `limits[example.com/gpu]` are both paths. */
function parsePath(field: string): string[] {
  return [...field.matchAll(/\[([^\]]*)\]|[^.[]+/g)].map(([name, key]) =>
    key !== undefined && /^\d+$/.test(key) ? ITEM : (key ?? name),
  );
}

function replace(live: unknown, ours: unknown, [step, ...rest]: readonly string[]): unknown {
  if (step === undefined) return ours;
  if (step !== ITEM) {
    if (!isRecord(live) || !isRecord(ours)) return live;
    return { ...live, [step]: replace(valueAt(live, [step]), valueAt(ours, [step]), rest) };
  }
  if (!Array.isArray(live) || !Array.isArray(ours)) return live;
  // Items that others added have no counterpart, and stay as they are.
  return live.map((item: unknown, index) => {
    const name = valueAt(item, ['name']);
    const counterpart: unknown =
      name === undefined ? ours[index] : ours.find((own) => valueAt(own, ['name']) === name);
    return counterpart === undefined ? item : replace(item, counterpart, rest);
  });
}
