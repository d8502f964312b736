import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Agent, createServer, request } from 'node:https';
import type { Socket } from 'node:net';
import { freePort } from '../../sandbox/index.js';
import type { Cluster } from './cluster.js';

/** One request on its way to the API server. */
export interface Call {
  method: string;
  url: URL;
  /** The plural in the path. */
  resource: string;
  verb: 'watch' | 'read' | 'write';
  request: IncomingMessage;
  response: ServerResponse;
  at: number;
  /** Passes it on. `relay` may stand in for writing each chunk of the reply. */
  forward(relay?: (chunk: Buffer) => void): void;
  /** Answers in the API server's stead: with a Status, unless there is a body. */
  refuse(code: number, headers?: Record<string, string>, body?: string): void;
}

export type FaultProxy = Awaited<ReturnType<typeof startProxy>>;

export const failure = (code: number) => ({
  kind: 'Status',
  status: 'Failure',
  code,
  message: `injected ${code}`,
});

/** A TLS proxy on loopback in front of the real API server. It passes everything on until `handle` is replaced. */
export async function startProxy(cluster: Cluster, { host = '127.0.0.1', prefix = '' } = {}) {
  const agent = new Agent({ keepAlive: true, ca: cluster.ca });
  const sockets = new Set<Socket>();
  const silent = new WeakSet<Socket>();

  const server = createServer(cluster.authority.issue({ name: 'proxy' }), (incoming, response) => {
    const { method = '', socket, headers } = incoming;
    if (silent.has(socket)) return;
    if (!incoming.url!.startsWith(`${prefix}/api`)) return void response.writeHead(404).end();
    const url = new URL(incoming.url!.slice(prefix.length), cluster.server);
    const call: Call = {
      method,
      url,
      resource: /\/v\d\w*\/(?:namespaces\/[^/]+\/)?([^/]+)/.exec(url.pathname)![1],
      verb: url.searchParams.has('watch') ? 'watch' : method === 'GET' ? 'read' : 'write',
      request: incoming,
      response,
      at: Date.now(),
      forward(relay = (chunk) => response.write(chunk)) {
        const heard = () => !silent.has(socket) && !response.writableEnded;
        const upstream = request(url, { method, agent, headers: { ...headers, host: url.host } }, (reply) => {
          if (heard()) response.writeHead(reply.statusCode!, reply.headers).flushHeaders();
          reply.on('data', (chunk) => heard() && relay(chunk));
          reply.on('end', () => heard() && response.end());
          reply.on('error', () => heard() && socket.destroy());
        });
        upstream.on('error', () => heard() && socket.destroy());
        response.on('close', () => upstream.destroy());
        incoming.pipe(upstream);
      },
      refuse: (code, extra = {}, body = JSON.stringify(failure(code))) =>
        void response.writeHead(code, extra).end(body),
    };
    proxy.calls.push(call);
    proxy.handle(call);
  });
  server.keepAliveTimeout = 0;
  // Both layers: a connection that is still in its handshake must be cut too.
  for (const event of ['connection', 'secureConnection']) {
    server.on(event, (socket: Socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  }
  // Not one of the system's choosing, which it could give away between `close` and `reopen`.
  const port = await freePort();
  await once(server.listen(port, host), 'listening');

  const proxy = {
    url: `https://${host.includes(':') ? `[${host}]` : host}:${port}${prefix}`,
    calls: [] as Call[],
    handle: (call: Call): unknown => call.forward(),
    heal: () => void (proxy.handle = (call) => call.forward()),
    /** The open connections never carry another byte, yet stay open. New ones work. */
    silence: () => sockets.forEach((socket) => silent.add(socket)),
    /** Resets the open connections. */
    cut: () => sockets.forEach((socket) => socket.destroy()),
    /** Refuses connections, as a server that is down does. */
    close() {
      server.close();
      proxy.cut();
      agent.destroy();
    },
    reopen: () => once(server.listen(port, host), 'listening'),
  };
  return proxy;
}
