// The least that a Node client can do: our two applies and our status patch, with no render, cache, retry or log.
import { readFileSync } from 'node:fs';
import type { KubeObject } from '../../lib/core/objects.js';
import { Client, type Connection } from '../../sandbox/client.js';

export interface FloorInput {
  readonly connection: Connection;
  /** Our children as JSON, for a site whose name is `@name` and whose image is `@image`. */
  readonly template: string;
}

type Site = KubeObject & { spec: { image: string }; status: { observedGeneration: number } };
type Task = () => Promise<unknown>;

const WORKERS = 16;
/** Like ours, it spares the server a second parse of each request. */
const QUERY = 'fieldManager=floor&fieldValidation=Ignore';
const { connection, template } = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')) as FloorInput;
const client = new Client(connection);
const applies: Task[] = [];
const reports: Task[] = [];
let running = 0;

function dispatch(): void {
  for (let task; running < WORKERS && (task = applies.shift() ?? reports.shift()); running++) {
    void task().then(() => {
      running--;
      dispatch();
    });
  }
}

async function apply(site: Site): Promise<void> {
  const { name, namespace, uid = '' } = site.metadata;
  const owner = { apiVersion: site.apiVersion, kind: site.kind, name, uid, controller: true };
  const children = template.replaceAll('@name', name).replaceAll('@image', site.spec.image);
  for (const child of JSON.parse(children) as KubeObject[]) {
    const owned = { ...child, metadata: { ...child.metadata, namespace, ownerReferences: [owner] } };
    await client.request(
      'PATCH',
      `${pathOf(owned)}?force=true&${QUERY}`,
      owned,
      'application/apply-patch+yaml',
    );
  }
  const path = `${pathOf(site)}/status?${QUERY}`;
  reports.push(() =>
    client.request('PATCH', path, { status: statusOf(site) }, 'application/merge-patch+json'),
  );
}

function pathOf({ apiVersion, kind, metadata: { namespace, name } }: KubeObject): string {
  const root = apiVersion.includes('/') ? 'apis' : 'api';
  return `/${root}/${apiVersion}/namespaces/${namespace}/${kind.toLowerCase()}s/${name}`;
}

function statusOf({ metadata: { name, namespace, generation: observedGeneration } }: Site): object {
  const why = { reason: 'RollingOut', message: '0 of 1 replicas are available' };
  const common = { ...why, observedGeneration, lastTransitionTime: new Date().toISOString() };
  return {
    observedGeneration,
    url: `http://${name}-service.${namespace}.svc.cluster.local`,
    replicas: 0,
    readyReplicas: 0,
    selector: `app=${name},example.com/website=${name}`,
    conditions: [
      { type: 'Ready', status: 'False', ...common },
      { type: 'Reconciling', status: 'True', ...common },
    ],
  };
}

for await (const { object } of client.watch({ apiVersion: 'example.com/v1', kind: 'WebSite' })) {
  const site = object as Site;
  if (site.status.observedGeneration !== site.metadata.generation) applies.push(() => apply(site));
  dispatch();
}
