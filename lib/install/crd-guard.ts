import { Construct } from 'constructs';
import { valueAt } from '../core/json.js';
import type { KubeObject } from '../core/objects.js';
import type { JsonSchema } from '../schema/builders.js';
import { AdmissionPolicy } from './admission-policy.js';
import { NEVER_PRUNE } from './crd.js';

/** CEL for whether a schema keeps the fields that it does not name. */
const FREE_FORM = "[?'x-kubernetes-preserve-unknown-fields'].orValue(false)";
/** Characters of the lost paths that a refusal shows. The API server discards a message of over 5 KiB. */
const MAX_LISTED = 300;

/**
 * For each CRD, an admission policy that refuses to replace it by one that lacks any of its fields, since the API
 * server would erase those from the stored objects. It compares the two schemas, and so needs no revision number.
 * A rollback applies an older policy too, which is as good: it knows no field by name.
 */
export class CrdGuard extends Construct {
  constructor(scope: Construct, id: string, crds: readonly KubeObject[]) {
    super(scope, id);
    for (const crd of crds) {
      const name = `keep-fields.${crd.metadata.name}`;
      new AdmissionPolicy(this, name, { name, annotations: NEVER_PRUNE }, policyFor(crd));
    }
  }
}

function policyFor(crd: KubeObject): object {
  const { name } = crd.metadata;
  const { group, versions } = crd.spec as { group: string; versions: object[] };
  const consent = `${group}/erase-fields`;
  const depth = depthOf(valueAt(versions[0], ['schema', 'openAPIV3Schema']) as JsonSchema);
  const stored = (object: string): string =>
    `dyn(${object}).spec.versions.filter(v, v.storage)[0].schema.openAPIV3Schema`;
  return {
    failurePolicy: 'Fail',
    // This part is replaced whole, so it spells out the defaults, or a server-side apply would see a conflict.
    matchConstraints: {
      matchPolicy: 'Equivalent',
      namespaceSelector: {},
      objectSelector: {},
      resourceRules: [
        {
          apiGroups: ['apiextensions.k8s.io'],
          apiVersions: ['v1'],
          resources: ['customresourcedefinitions'],
          resourceNames: [name],
          operations: ['UPDATE'],
          scope: '*',
        },
      ],
    },
    variables: [
      { name: 'roots', expression: `[[dyn(''), ${stored('oldObject')}, ${stored('object')}]]` },
      { name: 'lost', expression: lostAmong('variables.roots', depth) },
      { name: 'generation', expression: 'string(dyn(oldObject).metadata.generation)' },
    ],
    validations: [
      {
        // Consent names the generation that may be replaced, so it is spent by the change that it lets through.
        expression: `variables.lost == '' || dyn(oldObject).metadata.?annotations[?'${consent}'].orValue('') == variables.generation`,
        messageExpression: [
          `'this CRD would erase fields from the stored objects:'`,
          `(size(variables.lost) > ${MAX_LISTED} ? variables.lost.substring(0, ${MAX_LISTED}) + '...' : variables.lost)`,
          `'. Roll back the operator without its CRD (in Helm, crds.enabled=false). To erase them for good, first run: kubectl annotate --overwrite crd ${name} ${consent}='`,
          'variables.generation',
        ].join(' + '),
      },
    ],
  };
}

function depthOf({ properties = {}, items, additionalProperties }: JsonSchema): number {
  const parts = [...Object.values(properties), items, additionalProperties].filter((part) => !!part);
  return 1 + Math.max(0, ...parts.map(depthOf));
}

/**
 * CEL for the paths that are lost at or below `nodes`, a list of [path, old schema, new schema or null]. CEL has no
 * recursion, so this is unrolled. It looks one level below our own deepest field, where a newer CRD's would start.
 */
function lostAmong(nodes: string, depth: number): string {
  const node = `n${depth}`;
  const [path, old, next] = [0, 1, 2].map((index) => `${node}[${index}]`);
  const parts = [
    `has(${old}.properties) ? ${old}.properties.map(k, [dyn(${path} + '.' + k), ${old}.properties[k], ${next}.?properties[?k].orValue(dyn(null))])`,
    `['items', 'additionalProperties'].filter(k, k in ${old}).map(k, [${path}, ${old}[k], ${next}[?k].orValue(dyn(null))])`,
  ].join(' : ');
  const below = depth === 0 ? "''" : `\n${lostAmong(`(${parts})`, depth - 1)}`;
  const lost = `' ' + string(${path})`;
  return `${nodes}.map(${node},\n  ${next} == null ? ${lost} : ${next}${FREE_FORM} ? '' : ${old}${FREE_FORM} ? ${lost} : ${below}).join('')`;
}
