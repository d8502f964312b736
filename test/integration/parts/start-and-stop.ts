import { expect, test } from '@jest/globals';
import { DRAIN_DEADLINE_MS } from '../../../operator/runtime/run.js';
import { type Cluster, eventually, kubeconfigOf } from '../../support/index.js';
import { useTenants } from '../../support/tenant.js';

/** How the operator refuses to start, and how it ends on SIGTERM. */
export function startAndStopTests(cluster: Cluster) {
  const inTenant = useTenants(cluster);
  const NO_SERVERS = ['--metrics-bind-address=0', '--health-probe-bind-address=0'];
  async function refusal(args: string[], env: NodeJS.ProcessEnv = {}) {
    const operator = await cluster.startOperator({
      args: ['--log-level=error', ...NO_SERVERS, ...args],
      env,
      wait: false,
    });
    expect([await operator.exited, operator.output()]).toEqual([1, expect.stringMatching(/^.+\n$/)]);
    return operator.output();
  }

  test.concurrent(
    'a missing permission gives one line that names it',
    inTenant(async (tenant) => {
      expect(await refusal([`--kubeconfig=${tenant.kubeconfig()}`])).toMatch(/operator.*cannot list/);
    }),
  );

  test.concurrent(
    'a missing CRD gives one line that says to install it',
    inTenant(async (tenant) => {
      tenant.proxy.handle = (call) => {
        call.url.pathname = call.url.pathname.replace('example.com/v1', 'example.com/v9');
        call.forward();
      };
      expect(
        await refusal([`--kubeconfig=${tenant.kubeconfig()}`, `--namespace=${tenant.namespace}`]),
      ).toMatch(/no CRD for WebSite.*Install/);
    }),
  );

  test.concurrent(
    'a token that is refused gives one line',
    inTenant(async (tenant) => {
      expect(
        await refusal([`--kubeconfig=${tenant.kubeconfig(cluster.server, { token: 'expired' })}`]),
      ).toMatch(/Unauthorized|credentials/);
    }),
  );

  test.concurrent(
    'a mistake in the kubeconfig or the flags gives one line that says what to do',
    inTenant(async (tenant) => {
      const good = `--kubeconfig=${tenant.kubeconfig()}`;
      const withUser = (user: object) =>
        `--kubeconfig=${tenant.file(kubeconfigOf({ server: cluster.server }, user))}`;
      expect(await refusal([], { KUBECONFIG: '', HOME: cluster.dir })).toMatch(
        /no kubeconfig found: pass --kubeconfig/,
      );
      expect(await refusal([good, '--context=tset'])).toMatch(/no context named "tset" \(it has: test\)/);
      expect(await refusal([withUser({ tokenFile: 'absent' })])).toMatch(
        /kubeconfig .*: ENOENT: no such file.*absent/,
      );
      expect(
        await refusal([withUser({ 'client-certificate-data': 'AAAA', 'client-key-data': 'AAAA' })]),
      ).toMatch(/cannot use the client certificate/);
      expect(await refusal([good, '--watch-label-selector=team=a'])).toMatch(/only the shard label/);
      expect(await refusal([good, '--metrics-bind-address=8080'])).toMatch(
        /--metrics-bind-address "8080" is not an address/,
      );
      expect(await refusal([good, `--metrics-bind-address=${new URL(tenant.proxy.url).host}`])).toMatch(
        /Give --metrics-bind-address another address/,
      );
    }),
  );

  test.concurrent(
    'SIGTERM lets a running pass end, and exits 0',
    inTenant(async (tenant) => {
      const operator = await tenant.start();
      let signalledAt = Infinity;
      tenant.proxy.handle = (call) => {
        if (call.verb !== 'write') return call.forward();
        tenant.proxy.heal();
        signalledAt = Date.now();
        operator.child.kill('SIGTERM');
        call.forward();
      };
      await tenant.create('site');
      expect(await operator.exited).toBe(0);
      // Only on a machine too slow to end the pass within the whole drain may it be left unfinished.
      const stoppedAt = Date.parse(operator.logs().find(({ msg }) => msg === 'stopped').time);
      if (stoppedAt - signalledAt < DRAIN_DEADLINE_MS - 10) await tenant.converged(0);
    }),
  );

  test.concurrent(
    'SIGTERM exits 0 while the API server has yet to answer',
    inTenant(async (tenant) => {
      tenant.proxy.handle = () => undefined;
      const operator = await tenant.start(['--leader-elect'], { wait: false });
      await eventually(() => tenant.proxy.calls.length > 0);
      expect(await operator.stop()).toBe(0);
    }),
  );
}
