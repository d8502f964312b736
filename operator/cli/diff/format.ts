import { structuredPatch } from 'diff';
import { canonicalJson, isRecord } from '../../../lib/resource/json.js';
import { groupOf, type KubeObject, sameKind } from '../../../lib/resource/objects.js';
import { kinds } from '../../../lib/resource/kinds.js';
import { toYaml } from '../../../lib/resource/yaml.js';
import type { Difference } from './pass.js';

const CONTEXT_LINES = 3;
const BOOKKEEPING = ['deployment.kubernetes.io/revision', 'kubectl.kubernetes.io/last-applied-configuration'];

/** ANSI styles, by the kind of line. */
const STYLES: Readonly<Record<string, number>> = { header: 1, '-': 31, '+': 32, '#': 33, '@': 36 };

export function paint(line: string, colour: boolean, style = STYLES[line.charAt(0)]): string {
  return colour && style ? `\x1b[${style}m${line}\x1b[0m` : line;
}

/** The lines of a unified diff, or none if only the server's bookkeeping differs. */
export function formatDifference({ before, after, note }: Difference, colour: boolean): string[] {
  const object = before ?? after;
  if (!object) return [];
  const { kind, metadata } = object;
  const path = [metadata.namespace, [kind, groupOf(object)].filter(Boolean).join('.'), metadata.name].join(
    '/',
  );
  const text = (version?: KubeObject): string => (version ? toYaml([withoutNoise(version, !before)]) : '');
  const { hunks } = structuredPatch('', '', text(before), text(after), '', '', { context: CONTEXT_LINES });

  const headers = [
    `--- ${before ? `live/${path}` : '/dev/null'}`,
    `+++ ${after ? `next/${path}` : '/dev/null'}`,
  ];
  const range = (start: number, length: number): string => `${length === 0 ? start - 1 : start},${length}`;
  return [
    ...(note ? [paint(`# ${kind} ${metadata.name} ${note}`, colour)] : []),
    ...(hunks.length > 0 ? headers.map((line) => paint(line, colour, STYLES.header)) : []),
    ...hunks
      .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
        `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
        ...lines,
      ])
      .map((line) => paint(line, colour)),
  ];
}

/** Sorted, and without what the server makes up: the same input always gives the same diff. */
function withoutNoise({ metadata, status, ...fields }: KubeObject, isNew: boolean): unknown {
  const { name, namespace, labels, annotations = {}, ownerReferences } = metadata;
  const meant = Object.entries(annotations).filter(([key]) => !BOOKKEEPING.includes(key));
  const { spec } = fields;
  const allocated = isNew && sameKind(fields, kinds.Service) && isRecord(spec) && spec.clusterIP !== 'None';
  return JSON.parse(
    canonicalJson({
      ...fields,
      ...(allocated && { spec: { ...spec, clusterIP: undefined, clusterIPs: undefined } }),
      metadata: {
        name,
        namespace,
        labels,
        annotations: meant.length > 0 ? Object.fromEntries(meant) : undefined,
        ownerReferences: ownerReferences?.map(({ uid, ...owner }) => owner),
      },
    }),
  );
}
