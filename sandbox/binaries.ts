import { resolve } from 'node:path';

export function findBinaries(): Promise<string> {
  const assets = process.env.KUBEBUILDER_ASSETS;
  return assets ? Promise.resolve(resolve(assets)) : Promise.reject(new Error('Set KUBEBUILDER_ASSETS.'));
}
