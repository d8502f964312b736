import type { ObjectMeta } from '../../../lib/core/objects.js';

/** Kubernetes' usual value. */
const LEASE_DURATION_SECONDS = 15;

export interface Lease {
  readonly metadata: ObjectMeta;
  readonly spec?: {
    readonly holderIdentity?: string;
    readonly leaseDurationSeconds?: number;
    readonly acquireTime?: string;
    readonly renewTime?: string;
    readonly leaseTransitions?: number;
  };
}

/** A Lease, and when this process first saw it so, on its monotonic clock. */
export interface Sighting {
  readonly lease: Lease;
  readonly sinceMs: number;
}

export function sight(previous: Sighting | undefined, lease: Lease, nowMs: number): Sighting {
  const unchanged = previous && JSON.stringify(previous.lease.spec) === JSON.stringify(lease.spec);
  return { lease, sinceMs: unchanged ? previous.sinceMs : nowMs };
}

/** Expiry counts from the sighting and never from `renewTime`, so the holder's clock may be wrong. */
export function isFree({ lease: { spec }, sinceMs }: Sighting, nowMs: number): boolean {
  if (!spec?.holderIdentity) return true;
  return nowMs - sinceMs >= (spec.leaseDurationSeconds ?? LEASE_DURATION_SECONDS) * 1000;
}

/** The Lease as `identity` takes or renews it. Its resourceVersion lets only one of two rivals succeed. */
export function heldBy(identity: string, { metadata, spec }: Lease, now: Date): Lease {
  const renewTime = microTime(now);
  const taken = spec?.holderIdentity !== identity && {
    acquireTime: renewTime,
    leaseTransitions: spec ? (spec.leaseTransitions ?? 0) + 1 : 0,
  };
  return {
    metadata,
    spec: {
      ...spec,
      ...taken,
      holderIdentity: identity,
      leaseDurationSeconds: LEASE_DURATION_SECONDS,
      renewTime,
    },
  };
}

export function released({ metadata, spec }: Lease, now: Date): Lease {
  return {
    metadata,
    spec: { ...spec, holderIdentity: '', leaseDurationSeconds: 1, renewTime: microTime(now) },
  };
}

/** The API server wants exactly six fractional digits. */
function microTime(time: Date): string {
  return time.toISOString().replace('Z', '000Z');
}
