// The client of an imaginary DNS service at DNS_API_URL. It keeps one record under each key, and gives it an id.

interface Wanted {
  readonly host: string;
  readonly address: string;
}

interface StoredRecord extends Wanted {
  readonly id: string;
}

async function send(method: string, key: string, signal: AbortSignal, record?: Wanted): Promise<Response> {
  const url = new URL(`records/${encodeURIComponent(key)}`, process.env.DNS_API_URL);
  const response = await fetch(url, { method, signal, body: record && JSON.stringify(record) });
  if (response.ok || (response.status === 404 && !record)) return response;
  throw new Error(`The DNS service answered ${response.status}: ${await response.text()}`);
}

export async function getRecord(key: string, signal: AbortSignal): Promise<StoredRecord | undefined> {
  const response = await send('GET', key, signal);
  return response.ok ? ((await response.json()) as StoredRecord) : undefined;
}

export async function putRecord(key: string, record: Wanted, signal: AbortSignal): Promise<StoredRecord> {
  return (await (await send('PUT', key, signal, record)).json()) as StoredRecord;
}

/** A record that is gone already counts as deleted. */
export async function deleteRecord(key: string, signal: AbortSignal): Promise<void> {
  await send('DELETE', key, signal);
}
