import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from '@jest/globals';
import { outputOf } from './exec.js';
import { freePort, PORTS } from './ports.js';

test('fetch refuses no port of the range, and no outgoing connection takes one', async () => {
  const refusals = [];
  // Stands where the network would, so nothing is sent.
  const dispatcher = {
    dispatch() {
      throw new Error('allowed');
    },
  };
  const verdict = (port) =>
    fetch(`http://127.0.0.1:${port}`, { dispatcher }).catch((error) => error.cause.message);
  for (let port = PORTS.from; port < PORTS.below; port++) {
    if ((await verdict(port)) !== 'allowed') refusals.push(port);
  }
  expect(refusals).toEqual([]);
  expect(await verdict(10_080)).toBe('bad port');
  expect(PORTS.below).toBeLessThanOrEqual(32_768);
});

test('a port is given out once, also before anything listens on it', async () => {
  const port = await freePort();
  await expect(freePort({ from: port, below: port + 1 })).rejects.toThrow(
    `Found no free port on 127.0.0.1 from ${port} to ${port}`,
  );
  const server = createServer();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  server.close();
});

test('a port on which another program listens is not given out', async () => {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const { port } = server.address();
  await expect(freePort({ from: port, below: port + 1 })).rejects.toThrow('Found no free port');
  server.close();
});

test('another process is not given a port of ours', async () => {
  const port = await freePort();
  const script = `import { freePort } from ${JSON.stringify(new URL('ports.ts', import.meta.url).href)};
    console.log(await freePort({ from: ${port}, below: ${port + 1} }).catch(String));`;
  expect(await outputOf(process.execPath, ['--import=tsx', '--input-type=module', '-e', script])).toContain(
    'Found no free port',
  );
});
