import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { eventually, exec, fromRoot, kinds, useCluster, website } from '../support/index.js';
import { findTool, objectsInFile } from '../support/tools.js';

const NAME = 'website-operator';
const { UPSTREAM_CRDS } = process.env;
const PROMTOOL = findTool('promtool');
const [service, monitor, { spec: ruleFile }] = objectsInFile('dist/monitoring/monitoring.k8s.yaml');
const rules: any[] = ruleFile.groups[0].rules;

describe('on a cluster', () => {
  const cluster = useCluster({
    manifests: UPSTREAM_CRDS ? [join(UPSTREAM_CRDS, 'prometheus-operator')] : [],
  });

  (UPSTREAM_CRDS ? test : test.skip)(
    "the Prometheus Operator's CRDs accept the objects, which lead to both pods (needs UPSTREAM_CRDS)",
    async () => {
      await cluster.kubectl(['apply', '--validate=strict', '-k', fromRoot('dist/monitoring')]);
      expect(service.metadata.labels).toMatchObject(monitor.spec.selector.matchLabels);
      const [{ name, targetPort }] = service.spec.ports;
      expect(monitor.spec.endpoints[0].port).toBe(name);
      await eventually(async () => expect(await cluster.client.list(kinds.Pod, NAME)).toHaveLength(2));
      for (const pod of await cluster.client.list(kinds.Pod, NAME)) {
        expect(pod.metadata.labels).toMatchObject(service.spec.selector);
        expect(pod.spec.containers[0].ports).toContainEqual({
          name: targetPort,
          containerPort: 8080,
          protocol: 'TCP',
        });
      }
    },
  );

  test('the operator serves every series that an alert reads', async () => {
    const operator = await cluster.startOperator({ args: ['--leader-elect'] });
    await cluster.ready(await cluster.client.create(website(await cluster.namespace(), 'site')));
    const served = (await operator.metrics()).match(/^\w+(?=[{ ])/gm);
    const read = rules.flatMap(({ expr }) => expr.match(/\w+(?=\{)/g));
    expect(read.length).toBeGreaterThanOrEqual(rules.length);
    expect(served).toEqual(expect.arrayContaining(read));
    expect(await operator.metrics()).toMatch(/^operator_instances\{.*state="stalled"/m);
  });
});

(PROMTOOL ? describe : describe.skip)('the alerts (needs promtool)', () => {
  const dir = mkdtempSync(join(tmpdir(), 'alerts-'));
  afterAll(() => rmSync(dir, { recursive: true }));

  // An hour of samples, one a minute.
  const [ZERO, ONE, RISING] = ['0x60', '1x60', '0+60x60'];
  const healthy = {
    'leader_election_master_status{pod="a"': ONE,
    'leader_election_master_status{pod="b"': ZERO,
    'rest_client_requests_total{code="200"': RISING,
    // A kind that is not installed, and a lost race.
    'rest_client_requests_total{code="404"': RISING,
    'rest_client_requests_total{code="409"': RISING,
    'controller_runtime_reconcile_total{controller="website"': RISING,
    'controller_runtime_reconcile_errors_total{controller="website"': '0+1x60',
    'workqueue_depth{name="website"': '0x50 500x5 0x5',
    'operator_instances{controller="website",state="ready"': ONE,
    'operator_instances{controller="website",state="stalled"': ZERO,
  };

  test.each<[string, string[], Record<string, string>]>([
    ['a healthy operator', [], healthy],
    ['a hand-over', [], { ...healthy, 'leader_election_master_status{pod="a"': '1x57 0 0 1' }],
    ['no leader', ['OperatorHasNoLeader'], { ...healthy, 'leader_election_master_status{pod="a"': ZERO }],
    ['no pod at all', ['OperatorHasNoLeader'], {}],
    [
      'a withdrawn permission',
      ['OperatorRequestsFailing'],
      { ...healthy, 'rest_client_requests_total{code="403"': RISING },
    ],
    [
      'no answers',
      ['OperatorRequestsFailing'],
      { ...healthy, 'rest_client_requests_total{code="<error>"': RISING },
    ],
    [
      'failing reconciles',
      ['OperatorReconcilesFailing'],
      { ...healthy, 'controller_runtime_reconcile_errors_total{controller="website"': RISING },
    ],
    [
      'a lasting backlog',
      ['OperatorQueueNotDraining'],
      { ...healthy, 'workqueue_depth{name="website"': ONE },
    ],
    [
      'a stalled site',
      ['OperatorInstancesStalled'],
      { ...healthy, 'operator_instances{controller="website",state="stalled"': ONE },
    ],
  ])('%s fires %j', async (_, firing, samples) => {
    const series = Object.entries(samples).map(([start, values]) => ({
      series: `${start},namespace="${NAME}",job="${service.metadata.name}"}`,
      values,
    }));
    const anotherOperator = { series: 'leader_election_master_status{namespace="x",job="y"}', values: ONE };
    const expectation = {
      expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
      eval_time: '59m',
      exp_samples: firing.map((name) => ({ labels: `{alertname="${name}"}`, value: 1 })),
    };
    const tests = [
      { interval: '1m', input_series: [...series, anotherOperator], promql_expr_test: [expectation] },
    ];
    writeFileSync(join(dir, 'rules.json'), JSON.stringify(ruleFile));
    writeFileSync(join(dir, 'test.json'), JSON.stringify({ rule_files: ['rules.json'], tests }));
    const { code, stdout, stderr } = await exec(PROMTOOL!, ['test', 'rules', join(dir, 'test.json')]);
    expect({ code, output: stdout + stderr }).toEqual({
      code: 0,
      output: expect.stringContaining('SUCCESS'),
    });
  });
});
