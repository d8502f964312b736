import type https from 'node:https';
import { isIP } from 'node:net';
import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import { KubeConfig } from './client-node.js';
import { type Connection, hostOf } from './connection.js';
import type { Credentials } from './credentials.js';

/** TCP keep-alive, as in client-go. It stops NAT tables from forgetting an idle connection. */
const KEEP_ALIVE = { keepAlive: true, keepAliveMsecs: 30_000 };
/** Bounds a tunnel that a proxy never confirms, which no request could cancel. */
const TUNNEL_DEADLINE_MS = 60_000;

/** Kept-alive connections to the API server, all made with the same certificates. */
export class Pool {
  readonly agent: Promise<https.Agent>;
  readonly certificates: string;
  #ready?: https.Agent;

  constructor(connection: Connection, credentials: Credentials) {
    this.certificates = credentials.certificates;
    this.agent = createAgent(connection, credentials).then((agent) => (this.#ready = agent));
  }

  /** When one connection has died silently, the idle ones beside it most likely have too. */
  dropIdle(): void {
    for (const socket of Object.values(this.#ready?.freeSockets ?? {}).flat()) socket?.destroy();
  }

  destroy(): void {
    this.#ready?.destroy();
  }
}

/** client-node chooses the agent: a direct one, or one for an HTTP, HTTPS or SOCKS5 proxy. */
async function createAgent(connection: Connection, { secureContext }: Credentials): Promise<https.Agent> {
  const { server, proxy, insecure, tlsServerName: name = hostOf(server) } = connection;
  // kubectl lets a SOCKS proxy resolve the name, which this agent does only for socks5h.
  const proxyUrl = proxy?.href.replace(/^socks5:/, 'socks5h:');
  const skipTLSVerify = insecure || server.protocol === 'http:';
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    { name: 'cluster', server: server.href, proxyUrl, skipTLSVerify },
    { name: 'user' },
  );
  const options: https.RequestOptions = { timeout: proxy && TUNNEL_DEADLINE_MS };
  await config.applyToHTTPSOptions(options);

  const agent = options.agent as https.Agent;
  // Each request copies the options, and client-node leaves a dozen that are undefined.
  const given = Object.entries(agent.options).filter(([, value]) => value !== undefined);
  agent.options = Object.assign(Object.fromEntries(given), {
    // Given as PEM instead, the certificates would be parsed for each connection and copied for each request.
    secureContext,
    rejectUnauthorized: !insecure,
    servername: isIP(name) ? '' : name,
    checkServerIdentity: (_host: string, peer: PeerCertificate) => checkServerIdentity(name, peer),
    // CONNECT needs an IPv6 address in brackets, and the agent adds none.
    ...(proxy?.protocol.startsWith('http') && { host: server.hostname }),
  });
  return Object.assign(agent, KEEP_ALIVE);
}
