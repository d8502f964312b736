/** The parts of an image's name. Those that it leaves out are empty. */
export interface ImageName {
  readonly repository: string;
  readonly tag: string;
  readonly digest: string;
}

const IMAGE =
  /^((?:[\w.[\]:-]+\/)?[a-z0-9][a-z0-9._/-]*)(?::(\w[\w.-]{0,127}))?(?:@([a-z0-9]+:[a-f0-9]{32,}))?$/;

export function parseImage(image: string): ImageName {
  const [, repository, tag = '', digest = ''] = IMAGE.exec(image) ?? [];
  if (repository) return { repository, tag, digest };
  throw new Error(`${JSON.stringify(image)} is no image name. Write [HOST/]lower-case-name[:TAG][@DIGEST]`);
}
