import type { WebSiteSpec } from '../schema/spec.js';

/**
 * What a stock image needs to start as root, own its files, switch user and bind port 80. Without KILL, a stopping
 * Apache cannot see the workers that switched user, and exits in the middle of their requests.
 */
const STOCK_CAPABILITIES = [
  'CHOWN',
  'DAC_OVERRIDE',
  'FOWNER',
  'KILL',
  'NET_BIND_SERVICE',
  'SETGID',
  'SETUID',
];

/** The one that the Restricted level allows. A program that is marked with it, as Caddy is, cannot start without it. */
const RESTRICTED_CAPABILITIES = ['NET_BIND_SERVICE'];

/** Capabilities do not reach a process that is not root, so the pod's own network lets it bind a low port. */
const LOW_PORTS = { name: 'net.ipv4.ip_unprivileged_port_start', value: '0' };

export function podSecurity({ security, port, mounts }: WebSiteSpec): object {
  const restricted = security?.profile === 'Restricted';
  const user = security?.runAsUser;
  const writesClaim = mounts?.some((mount) => mount.persistentVolumeClaim && !mount.readOnly);
  return {
    seccompProfile: { type: 'RuntimeDefault' },
    runAsUser: user,
    ...(restricted && { runAsNonRoot: true }),
    ...((restricted || Boolean(user)) && port < 1024 && { sysctls: [LOW_PORTS] }),
    // A new volume belongs to root.
    ...(Boolean(user) && writesClaim && { fsGroup: user, fsGroupChangePolicy: 'OnRootMismatch' }),
  };
}

export function containerSecurity({ security }: WebSiteSpec): object {
  return security?.profile === 'Restricted'
    ? {
        allowPrivilegeEscalation: false,
        capabilities: { drop: ['ALL'], add: RESTRICTED_CAPABILITIES },
        readOnlyRootFilesystem: true,
      }
    : { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'], add: STOCK_CAPABILITIES } };
}
