import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { kinds, website } from '../support/index.js';
import {
  forward,
  GIT_SERVER_IMAGE,
  type GitServer,
  startGitServer,
  useRealCluster,
} from './support/index.js';

const cluster = useRealCluster();

const YEAR = 'public, max-age=31536000, immutable';
const SYNTAX = `a;"b" $host \${uri} $(X) \\n \\ } # 'c'`;
const LONG = `${'"'.repeat(3000)}${'$'.repeat(3000)}`;

const files = {
  'index.html': 'home',
  '404.html': 'lost',
  'errors/gone.html': 'gone',
  'docs/index.html': 'docs',
  'assets/app.1a2b.mjs': 'script',
  'assets/page.html': 'page',
  'a b/é.txt': 'awkward',
  LICENSE: 'terms',
  '.env': 'secret',
  'docs/.hidden/a.txt': 'secret',
  '.well-known/.secret': 'secret',
  '.well-known/association': '{}',
};

const rules = {
  immutablePaths: ['/assets/*'],
  redirects: [
    { from: '/old', to: '/docs/' },
    { from: '/old/kept', to: 'https://example.org/a?b=c', status: 302 },
    { from: '/old/*', to: '/*', status: 308 },
    { from: '/tree*', to: '/docs/' },
    { from: '/docs/index.html', to: '/docs/' },
    { from: '/a;"$b (é).c', to: `/${SYNTAX}` },
  ],
  headers: [
    { path: '/*', values: { 'X-Frame-Options': 'DENY', 'X-All': 'all' } },
    { path: '/docs/*', values: { 'x-frame-options': 'SAMEORIGIN', 'X-Docs': 'docs' } },
    { path: '/', values: { 'X-Syntax': SYNTAX, 'X-Long': LONG } },
    { path: '/a%20b/*', values: { 'Cache-Control': 'max-age=60', 'X-All': '' } },
    { path: '/.well-known/association', values: { 'Content-Type': 'application/json' } },
  ],
};

const PROFILES = {
  baseline: { port: 8081 },
  restricted: { security: { profile: 'Restricted', runAsUser: 101 } },
};

type Get = (path: string, headers?: Record<string, string>) => Promise<Record<string, any>>;

/** For each pod of the ready site, a way to ask it. An answer has the status, the body and the headers. */
async function podsOf(given: any): Promise<[Get, ...Get[]]> {
  const site = await cluster.ready(given);
  const pods = await cluster.client.list(kinds.Pod, site.metadata.namespace, {
    labelSelector: site.status.selector,
  });
  const ask = async (pod: any): Promise<Get> => {
    const { local: port } = await forward(cluster, pod, site.spec.port);
    return async (path, headers) => {
      const request = http.get({
        host: '127.0.0.1',
        port,
        path,
        headers,
        signal: AbortSignal.timeout(10_000),
      });
      const [response] = await once(request, 'response');
      const all = Object.entries<string[]>(response.headersDistinct).map(([name, each]) => [
        name,
        each.join('|'),
      ]);
      return { ...Object.fromEntries(all), status: response.statusCode, body: await text(response) };
    };
  };
  return Promise.all(pods.filter((pod) => !pod.metadata.deletionTimestamp).map(ask)) as any;
}

/** An expected `undefined` means that the header is absent. */
async function answers(get: Get, table: Record<string, object>, headers?: Record<string, string>) {
  for (const [path, wanted] of Object.entries(table)) {
    const answer = await get(path, headers);
    const seen = Object.fromEntries(Object.keys(wanted).map((name) => [name, answer[name]]));
    expect({ path, ...seen }).toEqual({ path, ...wanted });
  }
}

const ok = (body: string, more?: object) => ({ status: 200, body, 'cache-control': 'no-cache', ...more });
const moved = (location: string, status = 301) => ({ status, location, 'x-all': 'all' });

/** What holds for every kind of content, with and without `spa`. */
async function followsTheRules(get: Get, errorPage: string) {
  const missing = { status: 404, body: errorPage, 'cache-control': 'no-cache', etag: undefined };
  await answers(get, {
    '/': ok('home', { 'content-type': 'text/html', 'x-all': 'all', 'x-syntax': SYNTAX, 'x-long': LONG }),
    '/index.html': ok('home', {
      'x-frame-options': 'DENY',
      'x-syntax': undefined,
      'last-modified': undefined,
    }),
    '/docs/': ok('docs', { 'x-all': 'all', 'x-docs': 'docs', 'x-frame-options': 'SAMEORIGIN' }),
    '/LICENSE': ok('terms'),
    '/assets/app.1a2b.mjs': ok('script', {
      'cache-control': YEAR,
      'content-type': 'text/javascript',
      'x-all': 'all',
    }),
    '/assets/page.html': ok('page'),
    '/assets/missing.js': { ...missing, 'x-all': 'all' },
    '/a%20b/%C3%A9.txt': ok('awkward', { 'cache-control': 'max-age=60', 'x-all': undefined }),
    '/a%20b/missing.txt': missing,

    '/.env': missing,
    '/%2eenv': missing,
    '/.git/HEAD': missing,
    '/..data/index.html': missing,
    '/docs/.hidden/a.txt': missing,
    '/.well-known/../.env': missing,
    '/.well-known/.secret': missing,
    '/.well-known/missing': missing,
    '/.well-known/association': ok('{}', { 'content-type': 'application/json', 'x-all': 'all' }),

    '/docs?a=b': moved('/docs/?a=b'),
    '/docs/index.html': moved('/docs/'),
    '/old?a=b': moved('/docs/?a=b'),
    '/old/kept?d=e': moved('https://example.org/a?b=c', 302),
    '/old/a/b%0D%0Ac?d': moved('/a/b%0D%0Ac?d', 308),
    '/old//\\other.test': moved('/other.test', 308),
    '/treetop': moved('/docs/'),
    '/a;%22$b%20(%C3%A9).c': moved(`/${SYNTAX}`),
    '/a;%22$b%20(%C3%A9)-c.js': missing,
  });
}

/** Gives the one validator that every pod sends and honours. */
async function validatorOf(pods: [Get, ...Get[]]): Promise<string> {
  const { etag } = await pods[0]('/');
  expect(etag).toMatch(/^"\w+"$/);
  for (const get of pods) {
    await answers(get, { '/': ok('home', { etag }) }, { 'if-none-match': '"other"' });
    await answers(get, { '/': ok('home') }, { 'if-modified-since': new Date(2e12).toUTCString() });
    await answers(get, { '/': { status: 206, body: 'om' } }, { range: 'bytes=1-2', 'if-range': etag });
    await answers(
      get,
      {
        '/': { status: 304, body: '', etag, 'cache-control': 'no-cache' },
        '/assets/app.1a2b.mjs': { status: 304, 'cache-control': YEAR },
        '/missing.js': { status: 404 },
        '/.env': { status: 404 },
      },
      // A proxy that compresses makes it weak.
      { 'if-none-match': `"other", W/${etag}` },
    );
  }
  return etag;
}

async function create(level: keyof typeof PROFILES, spec: object) {
  const namespace = await cluster.namespace(level, { 'pod-security.kubernetes.io/enforce': level });
  return cluster.client.create(website(namespace, 'site', { ...PROFILES[level], drainSeconds: 0, ...spec }));
}

test.concurrent('inline files under Baseline have one validator a release', async () => {
  const site = await create('baseline', { replicas: 2, content: { files }, static: rules });
  const pods = await podsOf(site);
  expect(pods).toHaveLength(2);
  await followsTheRules(pods[0], 'lost');
  await answers(pods[0], { '/route': { status: 404 }, '/assets/': { status: 404, body: 'lost' } });
  const etag = await validatorOf(pods);

  await cluster.client.patch(site, { spec: { replicas: 1, content: { files: { 'index.html': 'HOME' } } } });
  const [get] = await podsOf(site);
  await answers(get, { '/': ok('HOME') }, { 'if-none-match': etag });
});

test.concurrent('a single-page app of inline files is served under Restricted', async () => {
  const site = await create('restricted', {
    content: { files, mountPath: '/srv/$a "b"' },
    static: { ...rules, spa: true, notFound: 'errors/gone.html' },
  });
  const pods = await podsOf(site);
  await followsTheRules(pods[0], 'gone');
  const etag = await validatorOf(pods);
  await answers(pods[0], {
    '/route/1.2': ok('home', { 'content-type': 'text/html', etag, 'x-syntax': undefined }),
    '/docs/route/': ok('home', { 'x-docs': 'docs' }),
    '/assets/route': ok('home'),
    '/assets': ok('home'),
  });
  await answers(pods[0], { '/route': { status: 304 } }, { 'if-none-match': etag });

  await cluster.inPod(site, 'test ! -e /proc/net/if_inet6 || netstat -ltn | grep " :::80 "');
});

test.concurrent("the image's own files are served, with nginx's validators and error page", async () => {
  const [get] = await podsOf(await create('baseline', { static: {} }));
  const { etag, body } = await get('/');
  expect(body).toContain('Welcome to nginx!');
  await answers(get, { '/': { status: 304 }, '/missing': { status: 404 } }, { 'if-none-match': etag });
});

(GIT_SERVER_IMAGE ? describe : describe.skip)('from Git (needs E2E_GIT_SERVER_IMAGE)', () => {
  let repository: Awaited<ReturnType<GitServer['repository']>>;
  let first: string;
  let second: string;

  beforeAll(async () => {
    repository = await (await startGitServer(cluster)).repository();
    const { push, git } = repository;
    // A symlink is a file that holds its target, with another mode.
    const links = { 'out.txt': '/etc/passwd', root: '/', 'hidden.txt': '.env' };
    await push({ ...files, ...links });
    await git('read-tree', 'main');
    for (const link of Object.keys(links))
      await git('update-index', '--cacheinfo', '120000', await git('rev-parse', `main:${link}`), link);
    const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.org'];
    first = await git(...author, 'commit-tree', '-m', 'Link', await git('write-tree'));
    await git('update-ref', 'refs/heads/main', first);
    second = await push({ 'index.html': 'HOME' });
  });

  test.concurrent.each([
    ['baseline', false],
    ['restricted', true],
  ] as const)(
    'under %s, the rules hold, no symlink is followed, and a commit has one validator',
    async (level, spa) => {
      const { hostAliases, urls } = repository;
      const content = { git: { url: urls.git, commit: first } };
      const site = await create(level, { replicas: 2, hostAliases, content, static: { ...rules, spa } });
      const pods = await podsOf(site);
      await followsTheRules(pods[0], 'lost');
      await answers(pods[0], {
        '/out.txt': { status: 404, body: 'lost' },
        '/hidden.txt': { status: 404, body: 'lost' },
        '/root/etc/resolv.conf': { status: 404, body: 'lost' },
        '/route': spa ? ok('home') : { status: 404 },
      });
      const etag = await validatorOf(pods);

      await cluster.client.patch(site, { spec: { replicas: 1, content: { git: { commit: second } } } });
      const [get] = await podsOf(site);
      await answers(get, { '/': ok('HOME') }, { 'if-none-match': etag });
    },
  );
});
