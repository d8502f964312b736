import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import type { Kind } from '../lib/core/objects.js';
import { ApiError, type ApiStatus, tolerate } from '../operator/kube/errors.js';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach into objects of every kind
export type Json = any;

export interface Connection {
  readonly server: string;
  readonly ca: string;
  readonly token: string;
}

interface Identity {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name?: string; readonly namespace?: string };
}

/** A kind, such as `kinds.Pod` or a resource definition. */
type KindOf = Pick<Kind, 'apiVersion' | 'kind'>;

const PATCH_TYPES = {
  merge: 'application/merge-patch+json',
  json: 'application/json-patch+json',
  strategic: 'application/strategic-merge-patch+json',
};

/** The administrator's view of the cluster, as plain JSON. A refusal rejects with an error that has a `code`. */
export class Client {
  readonly #connection: Connection;
  readonly #agent: Agent;
  readonly #plurals = new Map<string, string>();

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#agent = new Agent({ keepAlive: true, maxSockets: 32, ca: connection.ca });
  }

  async get(kind: KindOf, namespace: string | undefined, name: string): Promise<Json> {
    return this.request('GET', await this.#path(kind, namespace, name));
  }

  /** Like `get`, but undefined if there is no such object. */
  find(kind: KindOf, namespace: string | undefined, name: string): Promise<Json> {
    return this.get(kind, namespace, name).catch(tolerate(404));
  }

  async list(kind: KindOf, namespace?: string, query: Record<string, string> = {}): Promise<Json[]> {
    const path = `${await this.#path(kind, namespace)}?${new URLSearchParams(query).toString()}`;
    const { items } = (await this.request('GET', path)) as { items: object[] };
    return items.map((item) => ({ apiVersion: kind.apiVersion, kind: kind.kind, ...item }));
  }

  async create<T extends Identity>(object: T, { dryRun = false } = {}): Promise<Json> {
    const path = await this.#path(object, object.metadata.namespace);
    return this.request('POST', `${path}?fieldValidation=Strict${dryRun ? '&dryRun=All' : ''}`, object);
  }

  /** A forced server-side apply. */
  async apply<T extends Identity>(object: T, { manager = 'sandbox' } = {}): Promise<Json> {
    const path = `${await this.#pathOf(object)}?force=true&fieldManager=${encodeURIComponent(manager)}`;
    return this.request('PATCH', path, object, 'application/apply-patch+yaml');
  }

  /** By default a merge patch, or a JSON patch if `patch` is an array. */
  async patch(
    object: Identity,
    patch: object,
    options: { readonly type?: keyof typeof PATCH_TYPES; readonly subresource?: string } = {},
  ): Promise<Json> {
    const { type = Array.isArray(patch) ? 'json' : 'merge', subresource } = options;
    const path = (await this.#pathOf(object)) + (subresource ? `/${subresource}` : '');
    return this.request('PATCH', path, patch, PATCH_TYPES[type]);
  }

  async delete(object: Identity, deleteOptions: object = {}): Promise<Json> {
    return this.request('DELETE', await this.#pathOf(object), deleteOptions);
  }

  async request(method: string, path: string, body?: unknown, contentType?: string): Promise<Json> {
    const response = await this.#send(method, path, body, contentType);
    const reply = await text(response);
    const parsed: unknown = response.headers['content-type']?.includes('json')
      ? JSON.parse(reply)
      : undefined;
    const code = response.statusCode ?? 0;
    if (code >= 400) throw new ApiError(code, (parsed as ApiStatus | undefined) ?? { message: reply });
    return parsed ?? reply;
  }

  /** The objects that exist, then every change, until the server ends the stream. */
  async *watch(kind: KindOf, namespace?: string): AsyncGenerator<{ type: string; object: Json }> {
    const response = await this.#send('GET', `${await this.#path(kind, namespace)}?watch&resourceVersion=0`);
    const lines = createInterface({ input: response });
    response.once('close', () => lines.close());
    try {
      for await (const line of lines) yield JSON.parse(line) as { type: string; object: Json };
    } finally {
      response.destroy();
    }
  }

  close(): void {
    this.#agent.destroy();
  }

  #send(method: string, path: string, body?: unknown, type = 'application/json'): Promise<IncomingMessage> {
    const { server, token } = this.#connection;
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${token}`,
      'user-agent': 'sandbox',
      'content-type': type,
      'content-length': Buffer.byteLength(payload),
    };
    return new Promise((resolve, reject) => {
      request(server + path, { method, headers, agent: this.#agent }, resolve)
        .on('error', reject)
        .end(payload);
    });
  }

  #pathOf(object: Identity): Promise<string> {
    return this.#path(object, object.metadata.namespace, object.metadata.name ?? '');
  }

  async #path({ apiVersion, kind }: KindOf, namespace?: string, name?: string): Promise<string> {
    if (name === '') throw new Error(`The ${kind} has no name.`);
    const root = apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
    if (!this.#plurals.has(`${root} ${kind}`)) {
      const { resources } = (await this.request('GET', root)) as { resources: Record<string, string>[] };
      const plural = resources.find((each) => each.kind === kind && !each.name?.includes('/'))?.name;
      if (!plural) throw new Error(`The API server has no kind ${kind} in ${apiVersion}.`);
      this.#plurals.set(`${root} ${kind}`, plural);
    }
    const plural = this.#plurals.get(`${root} ${kind}`);
    return [root, namespace && `namespaces/${namespace}`, plural, name].filter(Boolean).join('/');
  }
}
