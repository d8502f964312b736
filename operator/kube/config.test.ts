import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, jest, test } from '@jest/globals';
import { loadConnection } from './config.js';

const home = mkdtempSync(join(tmpdir(), 'kubeconfig-'));
afterAll(() => rmSync(home, { recursive: true }));
afterEach(() => void jest.useRealTimers());

function write(name: string, text: string) {
  writeFileSync(join(home, name), text);
  return join(home, name);
}
const yaml = (cluster: string, user = '', context = '') => `
current-context: c
clusters: [{ name: c, cluster: { ${cluster} } }]
users: [{ name: c, user: { ${user} } }]
contexts: [{ name: c, context: { cluster: c, user: c, ${context} } }]`;
const load = (text: string, env = {}) => loadConnection({ kubeconfig: write('config', text) }, env);

test('--kubeconfig goes before KUBECONFIG, and that before ~/.kube/config', () => {
  expect(() => loadConnection({}, { HOME: home })).toThrow('no kubeconfig found');
  mkdirSync(join(home, '.kube'));
  const [kubeconfig, KUBECONFIG] = ['flag', 'env', '.kube/config'].map((name) =>
    write(name, yaml('server: a.test', '', `namespace: ${name}`)),
  );
  expect(loadConnection({ kubeconfig }, { HOME: home, KUBECONFIG }).namespace).toBe('flag');
  expect(loadConnection({}, { HOME: home, KUBECONFIG }).namespace).toBe('env');
  expect(loadConnection({}, { HOME: home }).namespace).toBe('.kube/config');
  expect(() => loadConnection({}, { HOME: home, KUBECONFIG: join(home, 'absent') })).toThrow(
    'absent does not exist',
  );
});

test.each([
  ['', /has no current-context/],
  ['just text', /expected a mapping/],
  ['current-context: c\ncontexts: 1', /contexts must be a list/],
  [
    'current-context: c\ncontexts: [{ name: c, context: { cluster: x } }]',
    /no cluster named "x" \(it has: none\)/,
  ],
  ['users:\n- token: "secret\n', /^cannot read kubeconfig \S+: [^\n]* at line \d+, column \d+$/],
  [yaml(''), /has no server/],
  [yaml('server: "https://[::1"'), /server .* is not a URL/],
  [yaml('server: a.test, proxy-url: "ftp://me:secret@b.test"'), /proxy "ftp:\/\/b.test" is not a URL/],
  [yaml('server: a.test, certificate-authority: absent'), /cannot read the certificate-authority: .*absent/],
])('a mistake is named in one line that quotes no secret (%#)', (text, message) => {
  expect(() => load(text)).toThrow(
    expect.objectContaining({ name: 'UserError', message: expect.stringMatching(message) }),
  );
});

test('credentials are not sent over plain HTTP', async () => {
  expect((await load(yaml('server: "http://a.test"', 'token: secret')).credentials.get()).headers).toEqual(
    {},
  );
});

test('a token file is read again after a minute', async () => {
  jest.useFakeTimers();
  const { credentials } = load(yaml('server: a.test', 'tokenFile: token'));
  const afterWriting = async (token: string, ms: number) => {
    write('token', token);
    jest.advanceTimersByTime(ms);
    return (await credentials.get()).headers.authorization;
  };
  expect(await afterWriting('one', 0)).toBe('Bearer one');
  expect(await afterWriting('two', 59_000)).toBe('Bearer one');
  expect(await afterWriting('two', 1000)).toBe('Bearer two');
});

test('a token file that is caught empty is refused, and read again at once', async () => {
  const { credentials } = load(yaml('server: a.test', 'tokenFile: token'));
  write('token', '');
  await expect(credentials.get()).rejects.toThrow(/tokenFile .*token is empty/);
  write('token', 'new');
  expect((await credentials.get()).headers.authorization).toBe('Bearer new');
});

test.each([
  ['api.a.test', '', true],
  ['api.a.test', 'b.test, A.test', false],
  ['api.a.test', '.a.test', false],
  ['api.a.test', '*.a.test', false],
  ['a.test', '.a.test', true],
  ['data.test', 'a.test', true],
  ['a.test:6443', 'a.test:6443', false],
  ['a.test', 'a.test:6443', true],
  ['a.test', '*', false],
  ['192.0.2.1', '192.0.2.0/24', false],
  ['192.0.2.1', '2001:db8::/32,198.51.100.0/24', true],
  ['[2001:db8::1]', '2001:db8::/32', false],
  ['127.0.0.1', '', false],
  ['[::1]', '', false],
])('HTTPS_PROXY applies to %s with NO_PROXY "%s": %s', (host, no_proxy, proxied) => {
  const { proxy } = load(yaml(`server: "https://${host}"`), { HTTPS_PROXY: 'proxy.test:3128', no_proxy });
  expect(proxy?.href).toBe(proxied ? 'http://proxy.test:3128/' : undefined);
});
