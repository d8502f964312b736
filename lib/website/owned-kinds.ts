import { childName } from '../core/names.js';
import type { OwnedKind } from '../resource/define.js';
import { conditionsOf } from '../resource/health.js';
import { kinds } from '../resource/kinds.js';
import type { ObjectOf } from '../resource/typed-objects.js';
import { beforeRolloutHealth } from './children/before-rollout.js';
import { POD_ANNOTATIONS_PATH, trimTemplate } from './children/live-template.js';
import { templateVersions } from './children/defaults.js';
import { trimService } from './children/network.js';
import { fewestPods, isDigestName, type Site } from './children/site.js';
import { lacksPod } from './diagnosis/refusals.js';
import { BRANCH_ANNOTATIONS } from './children/state.js';
import { NGINX_ANNOTATIONS } from './children/static.js';
import { serviceHealth, SWITCHING_ANNOTATION } from './children/switch-over.js';
import { healthWithUndo, RELEASED_LABEL } from './children/undo.js';
import { isWatcher, watcherHealth, watcherName } from './children/watcher.js';
import { trimRoute } from './conditions/gateway.js';
import { trimIngress } from './conditions/ingress.js';
import { trimAutoscaler } from './conditions/scaling.js';
import { PASSWD_ANNOTATION } from './schema/reserved.js';
import type { WebSiteSpec } from './schema/spec.js';

const OWN_POD_ANNOTATIONS = [...Object.values(BRANCH_ANNOTATIONS), ...NGINX_ANNOTATIONS, PASSWD_ANNOTATION];

const metadataOnly = (): Record<string, never> => ({});

const named =
  (suffix: string) =>
  (site: Site, name: string): boolean =>
    name === childName(site.metadata.name, suffix);

/** What the replicas stay at until an autoscaler first changes them. A site that was stopped starts again. */
function heldReplicas(site: Site, current: unknown): number {
  const replicas = Number(current ?? 0);
  return site.spec.externalScaling && replicas > 0 ? replicas : Math.max(replicas, fewestPods(site));
}

function trimDeployment(live: ObjectOf<'Deployment'>): Record<string, unknown> {
  const { replicas, selector, paused, strategy } = live.spec ?? {};
  const conditions = conditionsOf(live).filter(
    ({ type, status }) => type === 'ReplicaFailure' || (type === 'Progressing' && status === 'False'),
  );
  return {
    spec: { replicas, selector, paused, strategy, template: trimTemplate(live) },
    status: { ...live.status, conditions },
  };
}

/** A kind comes after those that it points at, because leftovers are pruned in the reverse order. */
export const ownedKinds: readonly OwnedKind<WebSiteSpec>[] = [
  {
    ...kinds.ConfigMap,
    recreate: true,
    mayBeNamed: (site, name) => isDigestName(site, 'content', name),
    trim: metadataOnly,
  },
  {
    ...kinds.Job,
    // An operator that has only the rights of an older release still serves the sites that need no Job.
    optional: true,
    health: beforeRolloutHealth,
    needsWarnings: lacksPod,
    mayBeNamed: (site, name) => isDigestName(site, 'before', name),
    trim: ({ status }) => ({ status }),
  },
  {
    ...kinds.Deployment,
    health: (live) => (isWatcher(live) ? watcherHealth(live) : healthWithUndo(live)),
    mayBeNamed: (site, name) => name === watcherName(site),
    handOver: [
      {
        path: ['spec', 'replicas'],
        to: kinds.HorizontalPodAutoscaler,
        except: isWatcher,
        // An HPA ignores a Deployment with no replicas. An outside scaler may mean it.
        stuckAt: (current, { spec }) => current === 0 && !spec.externalScaling,
        value: heldReplicas,
      },
    ],
    versioned: templateVersions.versioned,
    reserved: [
      ['metadata', 'labels', RELEASED_LABEL],
      ...OWN_POD_ANNOTATIONS.map((key) => [...POD_ANNOTATIONS_PATH, key]),
    ],
    trim: trimDeployment,
  },
  {
    ...kinds.Service,
    health: serviceHealth,
    recreate: ['spec.loadBalancerClass'],
    reserved: [['metadata', 'annotations', SWITCHING_ANNOTATION]],
    trim: trimService,
  },
  { ...kinds.HorizontalPodAutoscaler, mayBeNamed: named('hpa'), trim: trimAutoscaler },
  { ...kinds.PodDisruptionBudget, mayBeNamed: named('pdb'), trim: metadataOnly },
  { ...kinds.NetworkPolicy, mayBeNamed: named('netpol'), trim: metadataOnly },
  { ...kinds.Ingress, mayBeNamed: named('ingress'), trim: trimIngress },
  { ...kinds.HTTPRoute, mayBeNamed: named('route'), trim: trimRoute },
];
