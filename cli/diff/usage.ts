import { valueAt } from '../../lib/core/json.js';
import { groupOf, type Kind, type KubeObject } from '../../lib/core/objects.js';
import { parseQuantity } from '../../lib/validation/cel/quantities.js';

// What objects count for in a ResourceQuota, by the rules of Kubernetes' quota admission.

type Amounts = Readonly<Record<string, string | undefined>>;

interface Container {
  readonly restartPolicy?: string;
  readonly resources?: { readonly requests?: Amounts; readonly limits?: Amounts };
}

interface PodSpec extends Pick<Container, 'resources'> {
  readonly containers: readonly Container[];
  readonly initContainers?: readonly Container[];
  readonly overhead?: Amounts;
  readonly activeDeadlineSeconds?: number;
  readonly priorityClassName?: string;
}

interface Scope {
  readonly scopeName: string;
  readonly operator?: string;
  readonly values?: readonly string[];
}

/** Amounts are in billionths. */
const ONE = 10n ** 9n;

export function amountOf(quantity: unknown): bigint {
  return parseQuantity(typeof quantity === 'string' ? quantity : String(Number(quantity ?? 0))).nanos;
}

export function formatAmount(amount: bigint): string {
  if (amount % ONE !== 0n) return `${amount / 10n ** 6n}m`;
  const units = ['Gi', 'Mi'].map((name) => ({ name, size: amountOf(`1${name}`) }));
  const unit = units.find(({ size }) => amount > 0n && amount % size === 0n);
  return `${amount / (unit?.size ?? ONE)}${unit?.name ?? ''}`;
}

export const sum = (amounts: readonly bigint[]): bigint => amounts.reduce((a, b) => a + b, 0n);
export const max = (amounts: readonly bigint[]): bigint => amounts.reduce((a, b) => (a > b ? a : b));

/** What one more object of the kind adds to a quota's resource. */
export function objectUsage(kind: Kind, quota: KubeObject, resource: string): bigint {
  const name = [kind.plural, groupOf(kind)].filter(Boolean).join('.');
  return scopesOf(quota).length === 0 && [name, `count/${name}`].includes(resource) ? ONE : 0n;
}

/** What the pod adds to a quota's resource, such as `pods`, `cpu` or `limits.memory`. */
export function podUsage(pod: KubeObject, quota: KubeObject, resource: string): bigint {
  const spec = pod.spec as PodSpec;
  if (!scopesOf(quota).every((scope) => isInScope(spec, scope))) return 0n;
  if (resource === 'pods' || resource === 'count/pods') return ONE;
  const side = resource.startsWith('limits.') ? 'limits' : 'requests';
  const name = resource.replace(/^(limits|requests)\./, '');
  const amountIn = ({ resources }: Container): bigint => amountOf(resources?.[side]?.[name]);
  // Init containers run one at a time, beside the sidecars that came before them.
  const { containers, initContainers: inits = [] } = spec;
  const sidecars = (end?: number): bigint =>
    sum(inits.slice(0, end).map((each) => (each.restartPolicy === 'Always' ? amountIn(each) : 0n)));
  const most = max([
    sum(containers.map(amountIn)) + sidecars(),
    ...inits.map((each, i) => amountIn(each) + sidecars(i)),
  ]);
  const total = amountIn(spec) || most;
  return side === 'limits' && total === 0n ? 0n : total + amountOf(spec.overhead?.[name]);
}

function scopesOf(quota: KubeObject): Scope[] {
  const names = (valueAt(quota, ['spec', 'scopes']) ?? []) as string[];
  const terms = (valueAt(quota, ['spec', 'scopeSelector', 'matchExpressions']) ?? []) as Scope[];
  return [...names.map((scopeName) => ({ scopeName })), ...terms];
}

/** A scope that is not known here is left to the server's answer for one pod. */
function isInScope(spec: PodSpec, { scopeName, operator = 'Exists', values = [] }: Scope): boolean {
  const { containers, initContainers = [], priorityClassName = '' } = spec;
  const hasResources = [spec, ...containers, ...initContainers]
    .flatMap(({ resources }) => [resources?.requests, resources?.limits])
    .some((amounts) => amountOf(amounts?.cpu) + amountOf(amounts?.memory) > 0n);
  const ends = spec.activeDeadlineSeconds !== undefined;
  const hasClass = operator.endsWith('In') ? values.includes(priorityClassName) : priorityClassName !== '';
  const answers: Record<string, boolean> = {
    BestEffort: !hasResources,
    NotBestEffort: hasResources,
    Terminating: ends,
    NotTerminating: !ends,
    PriorityClass: hasClass !== operator.includes('Not'),
  };
  return answers[scopeName] ?? false;
}

/** The pod with the resources that admission would give it. A server that refuses a pod does not show them. */
export function withDefaultResources(pod: KubeObject, limitRanges: readonly KubeObject[]): KubeObject {
  const ranges = limitRanges
    .flatMap((range) => (valueAt(range, ['spec', 'limits']) ?? []) as Record<string, unknown>[])
    .filter(({ type }) => type === 'Container');
  const defaults = (field: string): Amounts =>
    ranges.reduce<Amounts>((all, range) => ({ ...(range[field] as Amounts), ...all }), {});
  const filled = ({ resources: { requests, limits } = {}, ...container }: Container): Container => ({
    ...container,
    resources: {
      requests: { ...defaults('defaultRequest'), ...limits, ...requests },
      limits: { ...defaults('default'), ...limits },
    },
  });
  const { containers, initContainers, ...spec } = pod.spec as PodSpec;
  return {
    ...pod,
    spec: { ...spec, containers: containers.map(filled), initContainers: initContainers?.map(filled) },
  };
}
