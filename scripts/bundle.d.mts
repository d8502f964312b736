export const root: string;
export function bundle(outfile: string, entry?: string): Promise<string>;
