import { valueAt } from '../../core/json.js';
import type { KubeObject, StringMap } from '../../core/objects.js';
import { COMMIT_ANNOTATION, PORT_NAME } from '../schema/reserved.js';
import { templateVersions } from './defaults.js';
import { BRANCH_ANNOTATIONS } from './state.js';
import { CONTENT_VOLUME } from './volumes.js';

export const POD_ANNOTATIONS_PATH = ['spec', 'template', 'metadata', 'annotations'] as const;

interface Container {
  readonly ports?: readonly { readonly name?: string; readonly containerPort: number }[];
}

interface Volume {
  readonly name: string;
  readonly configMap?: { readonly name?: string };
}

/** What is cached of a Deployment's or a ReplicaSet's pod template: its version, its content and its main port. */
export function trimTemplate(workload: KubeObject): object {
  const content = contentOf(workload);
  const port = mainPortOf(workload);
  const kept = [templateVersions.annotation, ...Object.values(BRANCH_ANNOTATIONS)];
  const annotations = Object.entries(podAnnotationsOf(workload)).filter(([key]) => kept.includes(key));
  return {
    metadata: { annotations: Object.fromEntries(annotations) },
    spec: {
      volumes: content && [{ name: CONTENT_VOLUME, configMap: { name: content } }],
      containers: port && [{ ports: [{ name: PORT_NAME, containerPort: port }] }],
    },
  };
}

export function podAnnotationsOf(workload: KubeObject | undefined): StringMap {
  return (valueAt(workload, POD_ANNOTATIONS_PATH) as StringMap | undefined) ?? {};
}

export function commitOf(workload: KubeObject | undefined): string | undefined {
  return podAnnotationsOf(workload)[COMMIT_ANNOTATION];
}

export function contentOf(workload: KubeObject | undefined): string | undefined {
  const volumes = valueAt(workload, ['spec', 'template', 'spec', 'volumes']) as Volume[] | undefined;
  return volumes?.find(({ name }) => name === CONTENT_VOLUME)?.configMap?.name;
}

export function mainPortOf(workload: KubeObject | undefined): number | undefined {
  const containers = valueAt(workload, ['spec', 'template', 'spec', 'containers']) as Container[] | undefined;
  return containers?.flatMap(({ ports = [] }) => ports).find(({ name }) => name === PORT_NAME)?.containerPort;
}
