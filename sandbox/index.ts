export type { AuditEntry } from './audit.js';
export { findBinaries } from './binaries.js';
export type { Client } from './client.js';
export type { Component } from './control-plane.js';
export { type DemoOptions, runDemo } from './demo.js';
export { eventually } from './eventually.js';
export { freePort } from './ports.js';
export { markPodReady } from './ready-pods.js';
export { type Sandbox, type SandboxOptions, startSandbox } from './sandbox.js';
