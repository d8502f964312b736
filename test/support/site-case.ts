export interface SiteCase {
  name: string;
  spec: any;
  /** The field that the refusal blames. Absent if the spec is accepted. */
  field?: string;
  /** Words of the refusal, where they are ours and so the same from the server and from `validate`. */
  refused?: string;
}

const image = 'nginx:latest';
export const accept = (name: string, spec: object): SiteCase => ({ name, spec: { image, ...spec } });
/** `refused: ''` leaves the wording to whoever checks the schema's keywords. */
export const refuse = (name: string, spec: object, field: string, refused = ''): SiteCase => ({
  ...accept(name, spec),
  field: `spec.${field}`,
  refused,
});

export const each = <T>(values: T[], make: (value: T, label: string) => SiteCase) =>
  values.map((value) => make(value, JSON.stringify(value).slice(0, 60)));

/** Keys that are legal in Kubernetes and special in JavaScript. */
export const awkwardKeys = { constructor: 'a', toString: 'b', '1': '', 'example.org/x': 'on' };
