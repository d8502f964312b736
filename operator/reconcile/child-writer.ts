import { isDeepStrictEqual } from 'node:util';
import type { ResourceDefinition } from '../../lib/resource/define.js';
import type { KubeObject } from '../../lib/resource/objects.js';
import type { RenderedChild } from '../../lib/resource/render.js';
import type { Parent } from '../cache/caches.js';
import { keyOf, type Store } from '../cache/store.js';
import type { Api } from '../kube/api.js';
import { type ApiError, hasCode } from '../kube/errors.js';
import { isStale, refusedFields } from './failures.js';
import { type LiveChild, toLiveChild } from './live-child.js';
import { overwrites } from './overwrite.js';
import { manifestToApply } from './plan.js';
import { applyRequest, deleteRequest, getOrUndefined, patchRequest, trialCreateRequest } from './requests.js';
import { takeOver } from './take-over.js';

/** Carries out the plan for one child. Every write names the version that it expects, or that it expects none. */
export class ChildWriter {
  constructor(
    private readonly api: Api,
    private readonly definition: ResourceDefinition,
    private readonly parent: Parent,
    private readonly child: RenderedChild,
    private readonly store: Store<LiveChild>,
  ) {}

  create(): Promise<LiveChild> {
    return this.#write(() => this.#apply(undefined));
  }

  /** Undefined when it had to clear the way first. The caller then plans again from what is there now. */
  async update(live: LiveChild, drifted: boolean): Promise<LiveChild | undefined> {
    try {
      const owned = live.ours.entry === 'whole' ? live : await this.#takeOver(live);
      return await this.#write(() => this.#apply(owned));
    } catch (error) {
      if (!hasCode(error, 422) || isStale(error)) throw error;
      if (this.child.kind.recreate) await this.#remove(live, error);
      else if (drifted) await this.#overwrite(live, error);
      else throw error;
      return undefined;
    }
  }

  async #takeOver(live: LiveChild): Promise<LiveChild> {
    const { manager } = this.definition;
    const { metadata } = await this.#apply(live, { dryRun: true });
    const managedFields = takeOver(metadata.managedFields ?? [], manager, live.ours.entry === 'none');
    const request = patchRequest(this.child.kind, live, { 'metadata/managedFields': managedFields }, manager);
    // Not through the store: the object may not carry our label yet, and the watch would never take it out.
    return toLiveChild(await this.api.request(request), this.child.kind, manager);
  }

  /** Only for a manifest that is valid in itself: a typo must not delete a running child. */
  async #remove(live: LiveChild, refusal: ApiError): Promise<void> {
    await this.#trialCreate(live).catch((error: unknown) => {
      throw hasCode(error, 422) ? refusal : error;
    });
    await this.api.request(deleteRequest(this.child.kind, live));
  }

  /** A refused overwrite changes nothing, so the first that the server takes is the smallest that works. */
  async #overwrite(live: LiveChild, refusal: ApiError): Promise<void> {
    const { kind } = this.child;
    await this.#trialCreate(live).catch((error: unknown) => {
      if (hasCode(error, 422)) throw refusal;
    });
    const whole = await getOrUndefined(this.api, kind, live.metadata);
    if (whole?.metadata.resourceVersion !== live.metadata.resourceVersion || !whole) return;

    for (const candidate of overwrites(
      whole,
      manifestToApply(this.parent, this.child, live),
      refusedFields(refusal),
    )) {
      const changed = Object.entries(candidate).filter(
        ([name, value]) => !isDeepStrictEqual(value, whole[name]),
      );
      try {
        const patched = await this.api.request(
          patchRequest(kind, live, Object.fromEntries(changed), this.definition.manager),
        );
        if (patched.metadata.resourceVersion !== live.metadata.resourceVersion) return;
      } catch (error) {
        if (!hasCode(error, 422)) throw error;
      }
    }
    throw refusal;
  }

  #trialCreate(live: LiveChild): Promise<KubeObject> {
    return this.api.request(
      trialCreateRequest(this.child.kind, manifestToApply(this.parent, this.child, live)),
    );
  }

  #apply(live: LiveChild | undefined, { dryRun = false } = {}): Promise<KubeObject> {
    const manifest = manifestToApply(this.parent, this.child, live);
    return this.api.request(applyRequest(this.child.kind, manifest, live, this.definition.manager, dryRun));
  }

  #write(send: () => Promise<KubeObject>): Promise<LiveChild> {
    return this.store.write(keyOf(this.child.manifest), send);
  }
}
