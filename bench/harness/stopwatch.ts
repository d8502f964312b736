import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { get } from 'node:https';
import { createInterface } from 'node:readline';
import type { KubeObject } from '../../lib/index.js';
import type { Sandbox } from '../../sandbox/index.js';
import { drift, IMAGE, setImage } from './sites.js';

interface Deployment {
  readonly metadata?: { readonly labels?: { readonly app?: string } };
  readonly spec?: { readonly template: { readonly spec: { readonly containers: { image: string }[] } } };
}

const PATIENCE_MS = 120_000;
let edits = 0;

/** Times changes, from just before the request is sent until a watch shows the site's Deployment with the right image. */
export class Stopwatch {
  readonly #sandbox: Sandbox;
  readonly #images = new Map<string, string>();
  readonly #waiting = new Map<string, (image: string) => void>();

  private constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  /** Watches only these sites' Deployments, so that the harness never sees the rest of the load. Ends with the sandbox. */
  static async on(sandbox: Sandbox, sites: readonly KubeObject[]): Promise<Stopwatch> {
    const { server, ca, token, client } = sandbox;
    const stopwatch = new Stopwatch(sandbox);
    const labelSelector = `app in (${sites.map(({ metadata }) => metadata.name).join()})`;
    const path = `/apis/apps/v1/deployments?${new URLSearchParams({ labelSelector }).toString()}`;
    const list = (await client.request('GET', path)) as {
      items: Deployment[];
      metadata: { resourceVersion: string };
    };
    for (const deployment of list.items) stopwatch.#saw(deployment);

    const url = `${server}${path}&watch&resourceVersion=${list.metadata.resourceVersion}`;
    const request = get(url, { ca, headers: { authorization: `Bearer ${token}` } });
    const [input] = (await once(request, 'response')) as [IncomingMessage];
    // A watch that breaks early shows as a change that never arrives.
    request.on('error', () => undefined);
    createInterface({ input })
      .on('line', (line) => stopwatch.#saw((JSON.parse(line) as { object?: Deployment }).object ?? {}))
      .on('error', () => undefined);
    return stopwatch;
  }

  edit(site: KubeObject): Promise<number> {
    const image = `${IMAGE}-${++edits}`;
    return this.#time(site, image, () => setImage(this.#sandbox, site, image));
  }

  repair(site: KubeObject): Promise<number> {
    return this.#time(site, this.#images.get(site.metadata.name), () => drift(this.#sandbox, site));
  }

  create(site: KubeObject): Promise<number> {
    return this.#time(site, IMAGE, () => this.#sandbox.client.create(site));
  }

  #saw({ metadata, spec }: Deployment): void {
    const name = metadata?.labels?.app ?? '';
    const image = spec?.template.spec.containers[0]?.image ?? '';
    if (image !== this.#images.get(name)) this.#waiting.get(name)?.(image);
    this.#images.set(name, image);
  }

  async #time(
    { metadata: { name } }: KubeObject,
    wanted: string | undefined,
    act: () => Promise<unknown>,
  ): Promise<number> {
    const arrival = new Promise<number>((resolve, reject) => {
      const lost = (): void => reject(new Error(`A change to ${name} never reached its Deployment.`));
      setTimeout(lost, PATIENCE_MS).unref();
      this.#waiting.set(name, (image) => image === wanted && resolve(performance.now()));
    });
    const sentAt = performance.now();
    const [arrivedAt] = await Promise.all([arrival, act()]);
    return arrivedAt - sentAt;
  }
}
