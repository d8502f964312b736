import fc from 'fast-check';

type Path = (string | number)[];
const pathsIn = (value: any, path: Path = []): Path[] =>
  Object.entries(typeof value === 'object' && value ? value : {}).flatMap(([key, member]) => {
    const step = Array.isArray(value) ? Number(key) : key;
    return [[...path, step], ...pathsIn(member, [...path, step])];
  });

const ODD_VALUES = [null, '', 'x', 0, -1, 1, 11, 0.5, 65536, 2 ** 31, true, false, [], {}, '😀'.repeat(63)];
const ODD_CHARACTERS = [...' \n\r\t/.-_:*%@01aAéΩ😀+=e', '\u00a0', '..', '::'];

/** One small slip somewhere in a spec. */
const slip = fc
  .tuple(
    fc.nat(),
    fc.nat(),
    fc.nat(9),
    fc.constantFrom<any>(...ODD_VALUES),
    fc.constantFrom(...ODD_CHARACTERS),
  )
  .map(([where, at, how, value, character]) => (spec: any) => {
    const paths = pathsIn(spec);
    const path = paths[where % paths.length];
    if (!path) return;
    const parent = path.slice(0, -1).reduce((object, step) => object[step], spec);
    const key = path.at(-1)!;
    const old = parent[key];
    const edit = (text: string) => {
      const index = at % ([...text].length + 1);
      return [...text].toSpliced(index, how % 2, character).join('');
    };
    if (how === 0) delete parent[key];
    else if (how === 1 && Array.isArray(parent)) parent.push(old);
    else if (how === 1) parent[edit(String(key))] = old;
    else if (how > 3 && typeof old === 'string') parent[key] = edit(old);
    else if (how > 3 && typeof old === 'number') parent[key] = old + (at % 3) - 1;
    else parent[key] = JSON.parse(JSON.stringify(value));
  });

/** Specs made of `base` and one or two of the parts, with up to two slips in the parts. */
export function generate(parts: object[], base: object, numRuns: number) {
  const specs = fc
    .tuple(
      fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 2 }),
      fc.array(slip, { maxLength: 2 }),
    )
    .map(([chosen, slips]) => {
      const spec = JSON.parse(JSON.stringify(Object.assign({}, ...chosen)));
      for (const apply of slips) apply(spec);
      return { ...base, ...spec };
    });
  return fc.sample(specs, { seed: Number(process.env.PROPERTY_SEED ?? 5), numRuns, unbiased: true });
}

/** Each field of the spec as a part of its own. */
export const fieldsOf = (spec: object) => Object.entries(spec).map(([name, value]) => ({ [name]: value }));
