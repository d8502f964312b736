import { App } from 'cdk8s';
import { OperatorChart, toYaml } from 'website-operator';
import { traefikRoute } from './resource.js';

const chart = new OperatorChart(new App(), 'operator', {
  resources: [traefikRoute],
  image: 'traefik-route:0.1.0',
});
process.stdout.write(toYaml(chart.toJson()));
