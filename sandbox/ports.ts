import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';

// Below the range that systems use for outgoing connections, so that none takes a stopped server's port.
const [FIRST, COUNT] = [10_000, 20_000];

// Ports are handed out in turn: one that was given out but is not yet listened on would still look free.
let turn = randomInt(COUNT);

/** A loopback port on which nothing listened a moment ago. */
export async function freePort(): Promise<number> {
  for (let attempt = 0; attempt < 100; attempt++) {
    const port = FIRST + (turn++ % COUNT);
    const free = await new Promise((resolve) => {
      const server = createServer().once('error', () => resolve(false));
      server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
    });
    if (free) return port;
  }
  throw new Error('Cannot listen on 127.0.0.1.');
}
