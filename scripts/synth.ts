// The cdk8s app: `cdk8s synth` runs it to write dist/. OPERATOR_IMAGE names the image to deploy.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { App, Yaml } from 'cdk8s';
import { OperatorChart } from '../lib/index.js';
import { webSite } from '../lib/website/index.js';
import project from '../package.json' with { type: 'json' };

const image = process.env.OPERATOR_IMAGE || `${project.name}:${project.version}`;
const app = new App();
const operator = new OperatorChart(app, project.name, { resources: [webSite], image });
const manifest = `${project.name}.k8s.yaml`;

const files = {
  [manifest]: Yaml.stringify(...(operator.toJson() as object[])),
  'kustomization.yaml': Yaml.stringify({
    apiVersion: 'kustomize.config.k8s.io/v1beta1',
    kind: 'Kustomization',
    resources: [manifest],
  }),
};

for (const [name, text] of Object.entries(files)) {
  const path = join(app.outdir, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
