import { App } from 'cdk8s';
import { OperatorChart, toYaml } from 'website-operator';
import { helloWorld } from './resource.js';

const chart = new OperatorChart(new App(), 'operator', {
  resources: [helloWorld],
  image: 'hello-world:0.1.0',
});
process.stdout.write(toYaml(chart.toJson()));
