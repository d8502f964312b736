import { Chart } from 'cdk8s';
import { Namespace, ServiceAccount } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import type { ResourceDefinition } from '../resource/define.js';
import { Crds, NEVER_PRUNE } from './crd.js';
import { type DeploymentOptions, OperatorDeployment } from './deployment.js';
import { type Identity, identityOf } from './identity.js';
import { AggregatedRoles, LeaseAccess, ReconcilerAccess } from './rbac.js';

export interface OperatorChartProps extends DeploymentOptions {
  /** What the operator reconciles. */
  readonly resources: readonly ResourceDefinition[];
  /** Names the ServiceAccount and the Deployment. @default the first resource's `manager` */
  readonly name?: string;
  /** Where the operator runs. @default the same as `name` */
  readonly namespace?: string;
  /** Turn it off for a namespace that exists. Ours enforces `restricted` Pod Security. @default true */
  readonly createNamespace?: boolean;
  /** Turn it off in all but one of several installations. @default true */
  readonly crds?: boolean;
  /** Whether the built-in `admin`, `edit` and `view` roles cover the resources. @default true */
  readonly aggregatedRoles?: boolean;
}

/** Everything that installs an operator, in an order that `kubectl apply` accepts. */
export class OperatorChart extends Chart {
  readonly identity: Identity;

  constructor(scope: Construct, id: string, props: OperatorChartProps) {
    super(scope, id);
    const { resources, createNamespace = true, crds = true, aggregatedRoles = true } = props;
    const application = resources[0]?.manager;
    if (!application) throw new Error('OperatorChart: "resources" is empty, so there is nothing to install');
    if (!props.image) throw new Error('OperatorChart: "image" is empty. Name the image of the operator');
    const { name = application, namespace = name } = props;
    const identity = (this.identity = identityOf(application, name, namespace));
    const watchNamespaces = [...new Set(props.watchNamespaces)];

    if (createNamespace) {
      // Never pruned, because someone may have put instances into it.
      const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
      new Namespace(this, 'namespace', { metadata: { name: namespace, labels, annotations: NEVER_PRUNE } });
    }
    if (crds) new Crds(this, 'crds', resources);
    if (aggregatedRoles) new AggregatedRoles(this, 'aggregated-roles', { identity, resources });
    new ServiceAccount(this, 'service-account', { metadata: { name, namespace, labels: identity.labels } });
    new ReconcilerAccess(this, 'reconciler-access', { identity, resources, namespaces: watchNamespaces });
    new LeaseAccess(this, 'lease-access', identity);
    new OperatorDeployment(this, 'deployment', identity, { ...props, watchNamespaces });
  }
}
