import { isDeepStrictEqual } from 'node:util';
import { controllerOf, type KubeObject, keyOf } from '../../../lib/core/objects.js';
import type { OwnedKind, ResourceDefinition } from '../../../lib/resource/define.js';
import {
  byName,
  type Input,
  type InputReader,
  isNeeded,
  isOwnKind,
  namespaceRead,
  NOT_INSTALLED,
  readerOf,
} from '../../../lib/resource/facts.js';
import { asRead, selectInput } from '../../../lib/resource/select.js';
import { instanceTerm, isPlaceholder, readerTerms, termsOrNone } from '../../../lib/resource/terms.js';
import type { Api, KubeList } from '../../kube/api.js';
import { hasCode, tolerate } from '../../kube/errors.js';
import {
  applyRequest,
  deleteRequest,
  getOrUndefined,
  patchRequest,
  trialCreateRequest,
} from '../../kube/requests.js';
import type { Cluster, Parent, ParentFields } from '../../reconcile/cluster.js';
import { isStale, LostRace } from '../../reconcile/failures.js';
import type { LiveChild } from '../../reconcile/live-child.js';
import type { Caches, SharedCaches } from './caches.js';
import type { Reflector } from './reflector.js';

/** The cluster as one pass of the operator sees it. It reads from the caches, and keeps them abreast of its writes. */
export class CachedCluster implements Cluster {
  readonly looksAhead = false;
  /** The kinds of which the pass has read an object that is not in the instance's care. */
  readonly strangers = new Set<OwnedKind>();

  constructor(
    private readonly api: Api,
    private readonly definition: ResourceDefinition,
    private readonly caches: Caches,
    private readonly shared: SharedCaches,
    private readonly parent: Parent,
  ) {}

  labelled(parent: Parent): Promise<LiveChild[]> {
    const term = instanceTerm(parent);
    return Promise.resolve([...this.caches.owned.values()].flatMap(({ store }) => store.find(term)));
  }

  async inputs(parent: Parent): Promise<InputReader> {
    for (const input of this.caches.inputs.keys()) {
      const terms = termsOrNone(input, parent);
      const reflector = terms[0] && this.#cachesFor(input, parent)?.inputs.get(input);
      if (!reflector) continue;
      // A watch that starts on demand must have its first answer, or a restart would write Unknown for a moment.
      if (input.neededBy) await reflector.assertListed().catch(() => undefined);
      for (const held of terms.flatMap((term) => reflector.store.find(term))) {
        if (isPlaceholder(held) && reflector.isKnown()) await this.#fill(input, reflector, held);
      }
    }
    return (input) => this.#read(input, parent);
  }

  async isInstalled(kind: OwnedKind): Promise<boolean> {
    const listed = this.#cacheOf(kind).assertListed();
    return (await listed.then(() => true, tolerate(404))) ?? false;
  }

  async isCurrent({ metadata }: Parent): Promise<boolean> {
    const current = await getOrUndefined(this.api, this.definition, metadata);
    return current?.metadata.resourceVersion === metadata.resourceVersion;
  }

  async get(kind: OwnedKind, namespace: string | undefined, name: string): Promise<KubeObject | undefined> {
    this.caches.lookout.follow(keyOf(this.parent), kind, { namespace, name });
    const found = await getOrUndefined(this.api, kind, { namespace, name });
    if (found && controllerOf(found)?.uid !== this.parent.metadata.uid) this.strangers.add(kind);
    return found;
  }

  apply(kind: OwnedKind, manifest: KubeObject, live: KubeObject | undefined): Promise<LiveChild> {
    const request = applyRequest(kind, manifest, live, this.definition.manager);
    return this.#cacheOf(kind).store.write(keyOf(manifest), () => this.api.request(request));
  }

  tryApply(kind: OwnedKind, manifest: KubeObject, live: KubeObject): Promise<KubeObject> {
    return this.api.request(applyRequest(kind, manifest, live, this.definition.manager, true));
  }

  tryCreate(kind: OwnedKind, manifest: KubeObject): Promise<unknown> {
    return this.api.request(trialCreateRequest(kind, manifest));
  }

  /** The result does not go into the cache: it may not carry our label yet, and the watch would never take it out. */
  patch(kind: OwnedKind, live: KubeObject, fields: Readonly<Record<string, unknown>>): Promise<KubeObject> {
    return this.api.request(patchRequest(kind, live, fields, this.definition.manager));
  }

  delete(kind: OwnedKind, live: KubeObject): Promise<unknown> {
    return this.api.request(deleteRequest(kind, live));
  }

  async save(parent: Parent, fields: ParentFields): Promise<Parent> {
    const request = patchRequest(this.definition, parent, fields, this.definition.manager);
    const subresource = 'status' in fields ? 'status' : undefined;
    const { parents } = this.caches;
    const send = async (): Promise<KubeObject> => {
      const saved = await this.api.request({ ...request, subresource });
      if (isDeepStrictEqual(saved.spec, parent.spec)) return saved;
      // For some seconds after a CRD has gained a field, a watch from before still leaves it out. This answer has it.
      parents.distrust(Infinity, 'the CRD has changed');
      throw new LostRace('The pass saw only part of the spec');
    };
    try {
      return await parents.store.write(keyOf(parent), send);
    } catch (error) {
      if (!isStale(error) && !hasCode(error, 404)) throw error;
      throw new LostRace(subresource ?? 'finalizers', { cause: error });
    }
  }

  /** Undefined if the instance reads the input in a namespace that is not watched. */
  #cachesFor(input: Input, parent: Parent): Caches | undefined {
    return input.clusterScoped ? this.caches : this.shared.of(namespaceRead(input, parent));
  }

  #read(input: Input, parent: Parent): readonly KubeObject[] | undefined {
    if (!isNeeded(input, parent)) return [];
    const holders = this.shared.claims.get(input)?.holdersBefore(parent);
    if (holders) return asRead(input, holders);
    const caches = this.#cachesFor(input, parent);
    if (caches && isOwnKind(input)) return this.#otherInstances(input, parent, caches);
    const reflector = caches?.inputs.get(input);
    if (!reflector?.isKnown()) return undefined;
    if (reflector.isMissing) return NOT_INSTALLED;
    const objects = readerTerms(input, parent).flatMap((term) => reflector.store.find(term));
    return objects.some(isPlaceholder) ? undefined : objects.sort(byName);
  }

  /** Fetches an object that came before its reader. The operator may list an input, and may not get it. */
  async #fill(kind: Input, { store }: Reflector<KubeObject>, placeholder: KubeObject): Promise<void> {
    const { namespace, name } = placeholder.metadata;
    const query = { fieldSelector: `metadata.name=${name}` };
    const [live] = (await this.api.request<KubeList>({ method: 'GET', kind, namespace, query })).items;
    const fetched = live && store.prepare({ ...placeholder, ...live });
    if (!store.fill(placeholder, fetched)) throw new LostRace(`${kind.kind} ${name}`);
  }

  #otherInstances(input: Input, parent: Parent, { parents: { store } }: Caches): KubeObject[] {
    const [names = [], namespace] = [input.names?.(...readerOf(parent)), namespaceRead(input, parent)];
    const named = (name: string): Parent | [] => store.get(keyOf({ metadata: { namespace, name } })) ?? [];
    const candidates = names === 'all' ? [...store.values()] : [...new Set(names)].flatMap(named);
    return selectInput(input, this.definition, parent, candidates);
  }

  #cacheOf(kind: OwnedKind): Reflector<LiveChild> {
    const reflector = this.caches.owned.get(kind);
    if (!reflector) throw new Error(`${kind.kind} is not an owned kind`);
    return reflector;
  }
}
