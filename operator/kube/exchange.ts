import http from 'node:http';
import https from 'node:https';
import type { TLSSocket } from 'node:tls';
import { ApiError, type ApiStatus } from './errors.js';

/** Takes the body of a successful answer, as whole characters. Either method may throw. */
export interface Reader<T> {
  write(text: string): void;
  end(): T;
}

interface Exchange<T> {
  readonly options: http.RequestOptions;
  readonly body?: string;
  readonly deadlineMs: number;
  readonly signal?: AbortSignal;
  readonly reader: Reader<T>;
  /** Asked at the last moment, once there is a connection to send on. */
  readonly fence?: { isOpen(): boolean };
  readonly onStatus: (code: number) => void;
  readonly onWarning?: (header: string) => void;
}

/** No answer came, or only part of one. */
export class NoAnswerError extends Error {
  override readonly name = 'NoAnswerError';

  constructor(
    message: string,
    /** Node's, such as ECONNREFUSED. */
    readonly code?: string,
    /** Nothing was sent, or the server had already closed the kept-alive connection. */
    readonly worthRepeating = false,
  ) {
    super(message);
  }
}

/** One HTTP request and its answer. */
export async function exchange<T>(plan: Exchange<T>): Promise<T> {
  // Parsed out here, because a kept-alive socket holds on to its first request's promise, and so to its value.
  return (await receive(plan)).end();
}

/** Resolves to the reader that has taken the whole answer. */
function receive<T>(plan: Exchange<T>): Promise<Reader<T>> {
  const { options, signal, deadlineMs } = plan;
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const request = (options.protocol === 'https:' ? https : http).request(options);
    let answered = false;

    const settle = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    };
    const fail = (error: Error): void => {
      settle();
      reject(error);
      request.destroy();
    };
    const noAnswer = (cause: string, code?: string, worthRepeating?: boolean): void =>
      fail(new NoAnswerError(`no answer from the API server: ${cause}`, code, worthRepeating));
    const abort = (): void => fail(signal?.reason as Error);
    const timer = setTimeout(
      () => noAnswer(`gave up after ${Math.round(deadlineMs / 1000)} s`, 'ETIMEDOUT'),
      deadlineMs,
    );
    signal?.addEventListener('abort', abort);

    request.on('error', ({ message, code }: NodeJS.ErrnoException) => {
      const stale = request.reusedSocket && !answered && (code === 'ECONNRESET' || code === 'EPIPE');
      noAnswer(message || String(code), code, stale);
    });
    request.on('response', (response) => {
      answered = true;
      const code = response.statusCode ?? 0;
      plan.onStatus(code);
      if (plan.onWarning && response.headers.warning) plan.onWarning(response.headers.warning);
      const reader = code >= 200 && code < 300 ? plan.reader : refusalReader(code, response.headers);
      response.setEncoding('utf8');
      response.on('error', () => noAnswer('the reply was cut short', 'ECONNRESET'));
      response.on('data', (text: string) => {
        try {
          if (!request.destroyed) reader.write(text);
        } catch (error) {
          fail(error as Error);
        }
      });
      response.on('end', () => {
        settle();
        resolve(reader);
      });
    });

    const { fence, body } = plan;
    const holdBack = (): void => noAnswer('the write was held back', undefined, true);
    if (fence) whenConnected(request, () => (fence.isOpen() ? request.end(body) : holdBack()));
    else request.end(body);
  });
}

function whenConnected(request: http.ClientRequest, action: () => unknown): void {
  request.once('socket', (socket: TLSSocket) => {
    // The protocol is null until the handshake ends, and false if none was negotiated.
    if (socket.encrypted && socket.alpnProtocol === null) socket.once('secureConnect', action);
    else if (socket.connecting) socket.once('connect', action);
    else action();
  });
}

function refusalReader(code: number, headers: http.IncomingHttpHeaders): Reader<never> {
  let body = '';
  return {
    write: (text) => (body += text),
    end: () => {
      throw new ApiError(code, parseStatus(code, body), parseRetryAfter(headers['retry-after']));
    },
  };
}

function parseStatus(code: number, body: string): ApiStatus {
  try {
    const status = JSON.parse(body) as ApiStatus;
    if (typeof status.message === 'string') return status;
  } catch {
    // A load balancer's page, or the plain text that answers an unknown path.
  }
  const text = body.slice(0, 200).replace(/\s+/g, ' ').trim();
  return { message: `HTTP ${code}: ${text || http.STATUS_CODES[code]}` };
}

function parseRetryAfter(header = ''): number | undefined {
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}
