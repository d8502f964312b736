import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

// Above 10080, the highest port that `fetch` refuses to call. Below the range that systems use for outgoing
// connections, so that none takes a stopped server's port.
export const PORTS = { from: 11_000, below: 30_000 };

const HOST = '127.0.0.1';
const ATTEMPTS = 100;

/**
 * A port still looks free until its server has started, and while that is stopped. Holding the UDP port of the
 * same number tells every other caller, in any process, that it is taken.
 */
async function claim(port: number): Promise<boolean> {
  const marker = createSocket('udp4').unref();
  try {
    await once(marker.bind({ port, address: HOST, exclusive: true }), 'listening');
    const server = createServer();
    await once(server.listen({ port, host: HOST, exclusive: true }), 'listening');
    await once(server.close(), 'close');
    return true;
  } catch {
    marker.close();
    return false;
  }
}

/** A loopback port on which nothing listens. It is not given out again while this process lives. */
export async function freePort({ from, below } = PORTS): Promise<number> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const port = randomInt(from, below);
    if (await claim(port)) return port;
  }
  throw new Error(`Found no free port on ${HOST} from ${from} to ${below - 1}.`);
}
