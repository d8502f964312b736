/**
 * What the operator's container asks for. docs/performance.md has the measurements behind it.
 * There is no CPU limit, since a throttled leader could miss the renewal of its Lease.
 */
export const CONTAINER_RESOURCES = {
  requests: { cpu: '50m', memory: '160Mi' },
  limits: { memory: '512Mi' },
};

/**
 * Node's heap flags. The young generation is fixed here, where V8 would size it by the memory at hand.
 * The old generation is not: the Dockerfile makes it a share of the memory limit, so that it follows any change.
 */
export const NODE_OPTIONS = '--max-semi-space-size=8';
