import { childId, sameKind } from '../core/objects.js';
import type { ResourceDefinition } from './define.js';
import { StallError } from './errors.js';
import { type Facts, type Input, isOwnKind } from './facts.js';
import type { Render } from './render.js';

// Options of the first release that newer parts of a definition have replaced.

/** The inputs that need a watch and rights of their own. An `observes` entry is one that is selected by label. */
export function inputsOf({ inputs = [], observes }: ResourceDefinition): readonly Input[] {
  return [...new Set([...inputs, ...observes])].filter((input) => !isOwnKind(input));
}

/** `refuses` is a render that throws a `StallError`, and `stillNeeded` is a call of `keep`. */
export function withKindOptions({ owns }: ResourceDefinition, facts: Facts, render: Render): Render {
  for (const { kind, manifest } of render.children) {
    const live = kind.refuses && facts.child(kind, manifest.metadata.name, manifest.metadata.namespace);
    const problem = live && kind.refuses?.(manifest, live);
    if (problem) throw new StallError(problem.reason, problem.message);
  }
  const leftovers = new Map(render.leftovers);
  for (const kind of owns.filter((each) => each.stillNeeded !== undefined)) {
    for (const live of facts.children.filter((each) => sameKind(each, kind))) {
      const id = childId(live, live.metadata);
      leftovers.set(id, {
        isKept: (siblings) => kind.stillNeeded?.(live, siblings) ?? false,
        ...leftovers.get(id),
      });
    }
  }
  return { ...render, leftovers };
}
