/**
 * The flags that the image's ENTRYPOINT gives Node. Outside a container, a share of the memory would be a share of
 * the whole machine's, so it becomes the size that it has under the shipped limit.
 */
export function imageNodeFlags(dockerfile: string, memoryLimit: string): string[] {
  const entrypoint = /^ENTRYPOINT (\[.*\])/m.exec(dockerfile)?.[1];
  const [, amount, unit] = /^(\d+)(Mi|Gi)$/.exec(memoryLimit) ?? [];
  if (!entrypoint) throw new Error('The Dockerfile has no ENTRYPOINT in the form of a list.');
  if (!amount) throw new Error(`The memory limit ${memoryLimit} is not a whole number of Mi or Gi.`);
  const limitMiB = Number(amount) * (unit === 'Gi' ? 1024 : 1);
  return (JSON.parse(entrypoint) as string[])
    .filter((word) => word.startsWith('--'))
    .map((flag) =>
      flag.replace(/-percentage=(\d+)$/, (_, share) => `=${Math.floor((limitMiB * Number(share)) / 100)}`),
    );
}
