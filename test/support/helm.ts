import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe } from '@jest/globals';
import { helmChart, type ResourceDefinition } from '../../lib/index.js';
import { fromRoot, outputOf } from './index.js';
import { findTool, useFolder } from './tools.js';

export const NAME = 'website-operator';
export const CHART = fromRoot(`dist/helm/${NAME}`);
export const HELM = findTool('helm');
export const withHelm = HELM ? describe : describe.skip;

const deploymentIn = (objects: any[]) => objects.find(({ kind }) => kind === 'Deployment');
export const containerIn = (objects: any[]) => deploymentIn(objects).spec.template.spec.containers[0];

/** Runs helm with a home folder of its own, so that it neither reads nor changes the user's. */
export function useHelm() {
  const home = useFolder('helm');

  /** `values` is the text of a values file. */
  function helm(args: string[], { values = '', kubeconfig = '/dev/null' } = {}) {
    return outputOf(HELM!, [...args, ...(values ? ['--values=-'] : [])], {
      input: values,
      env: helmEnvironment(kubeconfig),
    });
  }
  const helmEnvironment = (kubeconfig: string) => ({
    KUBECONFIG: kubeconfig,
    KUBECACHEDIR: join(home, 'kubectl-cache'),
    HELM_CACHE_HOME: home,
    HELM_CONFIG_HOME: home,
    HELM_DATA_HOME: home,
  });

  function writeChart(folder: string, resource: ResourceDefinition) {
    const files = helmChart({
      resources: [resource],
      image: 'operator:1',
      version: '9.0.0',
      description: 'x',
    });
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(join(home, folder, file)), { recursive: true });
      writeFileSync(join(home, folder, file), text);
    }
    return join(home, folder);
  }

  return { home, helm, helmEnvironment, writeChart };
}
