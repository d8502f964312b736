import type { Agent, OutgoingHttpHeaders, RequestOptions } from 'node:http';
import type { Cluster, User } from '@kubernetes/client-node';

// Proxies and auth providers are left to client-node. It is loaded only for a kubeconfig that has one,
// since importing it takes more memory than the rest of the operator.

/** Bounds a tunnel that a proxy never confirms, which no request could cancel. */
const TUNNEL_DEADLINE_MS = 60_000;

async function requestOptions(cluster: Partial<Cluster>, user: Partial<User>): Promise<RequestOptions> {
  const { KubeConfig } = await import('@kubernetes/client-node');
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    { name: 'cluster', server: '', skipTLSVerify: false, ...cluster },
    { name: 'user', ...user },
  );
  const options: RequestOptions = { timeout: TUNNEL_DEADLINE_MS };
  await config.applyToHTTPSOptions(options);
  return options;
}

/** An agent that reaches `server` through an HTTP, HTTPS or SOCKS5 proxy. */
export async function proxyAgent(server: URL, proxy: URL): Promise<Agent> {
  // kubectl lets a SOCKS proxy resolve the name, which this agent does only for socks5h.
  const proxyUrl = proxy.href.replace(/^socks5:/, 'socks5h:');
  return (await requestOptions({ server: server.href, proxyUrl }, {})).agent as Agent;
}

export async function authProviderHeaders(authProvider: unknown): Promise<OutgoingHttpHeaders> {
  return (await requestOptions({}, { authProvider })).headers as OutgoingHttpHeaders;
}
