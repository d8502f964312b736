import http from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import { checkServerIdentity, createSecureContext, type PeerCertificate } from 'node:tls';
import { proxyAgent } from './client-node.js';
import type { Connection } from './config.js';
import type { Credentials } from './credentials.js';
import { hostOf } from './proxy.js';

/** TCP keep-alive, as in client-go. It stops NAT tables from forgetting an idle connection. */
const KEEP_ALIVE = { keepAlive: true, keepAliveMsecs: 30_000 };

/** Kept-alive connections to the API server, all made with one client certificate. */
export class Pool {
  readonly agent: Promise<http.Agent>;
  readonly #credentials: Credentials;
  #ready?: http.Agent;

  constructor(connection: Connection, credentials: Credentials) {
    this.#credentials = credentials;
    this.agent = createAgent(connection, tlsOptions(connection, credentials)).then(
      (agent) => (this.#ready = agent),
    );
  }

  serves({ cert, key }: Credentials): boolean {
    return cert === this.#credentials.cert && key === this.#credentials.key;
  }

  /** When one connection has died silently, the idle ones beside it most likely have too. */
  dropIdle(): void {
    for (const socket of Object.values(this.#ready?.freeSockets ?? {}).flat()) socket?.destroy();
  }

  destroy(): void {
    this.#ready?.destroy();
  }
}

async function createAgent({ server, proxy }: Connection, tls: https.AgentOptions): Promise<http.Agent> {
  if (!proxy)
    return server.protocol === 'https:'
      ? new https.Agent({ ...KEEP_ALIVE, ...tls })
      : new http.Agent(KEEP_ALIVE);
  const agent = (await proxyAgent(server, proxy)) as https.Agent;
  // CONNECT needs an IPv6 address in brackets, and the agent adds none.
  Object.assign(agent.options, tls, proxy.protocol !== 'socks5:' && { host: server.hostname });
  return Object.assign(agent, KEEP_ALIVE);
}

function tlsOptions(connection: Connection, { cert, key }: Credentials): https.AgentOptions {
  const name = connection.tlsServerName ?? hostOf(connection.server);
  return {
    // Given as PEM instead, these would be parsed for each connection and copied for each request.
    secureContext: createSecureContext({ ca: connection.ca, cert, key }),
    rejectUnauthorized: !connection.insecure,
    servername: isIP(name) ? '' : name,
    checkServerIdentity: (_host: string, peer: PeerCertificate) => checkServerIdentity(name, peer),
  };
}
