import { readFileSync } from 'node:fs';

/** One request that the API server answered. A watch counts when it starts. */
export interface AuditEntry {
  readonly user: string;
  readonly userAgent: string;
  /** get, list, watch, create, update, patch or delete. */
  readonly verb: string;
  readonly uri: string;
  readonly resource?: string;
  readonly subresource?: string;
  readonly namespace?: string;
  readonly name?: string;
  readonly code: number;
  /** In milliseconds since the epoch. */
  readonly receivedAt: number;
  readonly answeredAt: number;
}

interface AuditEvent {
  readonly user: { readonly username?: string };
  readonly userAgent?: string;
  readonly verb: string;
  readonly requestURI: string;
  readonly objectRef?: Pick<AuditEntry, 'resource' | 'subresource' | 'namespace' | 'name'>;
  readonly responseStatus?: { readonly code: number };
  readonly requestReceivedTimestamp: string;
  readonly stageTimestamp: string;
}

/** Records everyone but the administrator and the control plane itself. */
export const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived'],
  rules: [
    { level: 'None', userGroups: ['system:masters'] },
    { level: 'Metadata', verbs: ['watch'], omitStages: ['ResponseComplete'] },
    { level: 'Metadata' },
  ],
};

function toEntry(line: string): AuditEntry {
  const event = JSON.parse(line) as AuditEvent;
  const { resource, subresource, namespace, name } = event.objectRef ?? {};
  return {
    user: event.user.username ?? '',
    userAgent: event.userAgent ?? '',
    verb: event.verb,
    uri: event.requestURI,
    resource,
    subresource,
    namespace,
    name,
    code: event.responseStatus?.code ?? 0,
    receivedAt: Date.parse(event.requestReceivedTimestamp),
    answeredAt: Date.parse(event.stageTimestamp),
  };
}

/** Gives a function that returns every entry so far, and parses each only once. */
export function followAuditLog(path: string): () => AuditEntry[] {
  const entries: AuditEntry[] = [];
  let offset = 0;
  return () => {
    const log = readFileSync(path);
    for (let end; (end = log.indexOf('\n', offset)) >= 0; offset = end + 1) {
      entries.push(toEntry(log.toString('utf8', offset, end)));
    }
    return [...entries];
  };
}
