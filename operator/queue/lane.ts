/** Keys of the form `namespace/name`: first in, first out within a namespace, and namespaces take turns. */
export class Lane {
  readonly #byNamespace = new Map<string, Set<string>>();

  has(namespace: string): boolean {
    return this.#byNamespace.has(namespace);
  }

  push(key: string): void {
    const namespace = namespaceOf(key);
    this.#byNamespace.set(namespace, (this.#byNamespace.get(namespace) ?? new Set<string>()).add(key));
  }

  remove(key: string): void {
    const keys = this.#byNamespace.get(namespaceOf(key));
    if (keys?.delete(key) && keys.size === 0) this.#byNamespace.delete(namespaceOf(key));
  }

  shift(mayGo: (namespace: string) => boolean = () => true): string | undefined {
    for (const [namespace, keys] of this.#byNamespace) {
      if (!mayGo(namespace)) continue;
      const [key = ''] = keys;
      keys.delete(key);
      // A Map keeps insertion order, so this sends the namespace to the back.
      this.#byNamespace.delete(namespace);
      if (keys.size > 0) this.#byNamespace.set(namespace, keys);
      return key;
    }
    return undefined;
  }
}

export function namespaceOf(key: string): string {
  return key.slice(0, key.indexOf('/'));
}
