const IPV4 = /^(0*(25[0-5]|2[0-4]\d|1?\d?\d)(\.(?!$)|$)){4}$/;
/** The API server takes any character for the decimal point. */
const TIME = /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)$/i;

function isIpv6(text: string): boolean {
  return /^[\da-f:.]+$/i.test(text) && URL.canParse(`http://[${text}]`);
}

function isCidr(text: string): boolean {
  const [, address = '', bits] = /^([^/]+)\/(\d+)$/.exec(text) ?? [];
  return IPV4.test(address) ? Number(bits) <= 32 : isIpv6(address) && Number(bits) <= 128;
}

function isDate(text: string): boolean {
  const [, year = 0, month = 0, day = 0] = (/^(\d{4})-(\d\d)-(\d\d)$/.exec(text) ?? []).map(Number);
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = [31, leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1] ?? 0;
  return day >= 1 && day <= days;
}

/** The string formats that are checked offline, each with an example. Any other is left to the API server. */
export const formats: Readonly<Record<string, { example: string; test(text: string): boolean }>> = {
  cidr: { example: '10.0.0.0/8', test: isCidr },
  date: { example: '2030-12-31', test: isDate },
  'date-time': {
    example: '2030-12-31T23:59:00Z',
    test: (text) => isDate(text.slice(0, 10)) && /t/i.test(text.charAt(10)) && TIME.test(text.slice(11)),
  },
  ipv4: { example: '10.0.0.1', test: (text) => IPV4.test(text) },
  ipv6: { example: '2001:db8::1', test: isIpv6 },
  uuid: {
    example: '123e4567-e89b-12d3-a456-426614174000',
    test: (text) => /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(text),
  },
};

/** Go's `\s` is ASCII only, and its `.` matches everything but a line feed. */
const GO_SPACE = '\\t\\n\\f\\r ';
const GO_NON_SPACE = '\\0-\\x08\\v\\x0e-\\x1f!-\\u{10ffff}';

/** A schema's `pattern` with the meaning that Go, and so the API server, gives it. */
export function goRegExp(pattern: string): RegExp {
  const [, flags = '', body = ''] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(pattern) ?? [];
  let inClass = false;
  const source = body.replace(/\\.|[[\].]/gs, (token) => {
    if (token === '[' || token === ']') inClass = token === '[';
    if (token === '.' && !inClass && !flags.includes('s')) return '[^\\n]';
    if (token === '\\s') return inClass ? GO_SPACE : `[${GO_SPACE}]`;
    if (token === '\\S') return inClass ? GO_NON_SPACE : `[${GO_NON_SPACE}]`;
    if (token === '\\A' || token === '\\z') return token === '\\A' ? '^' : '$';
    // Go lets any punctuation be escaped, and JavaScript only some.
    return /^\\[^a-z\d]$/i.test(token) ? `\\u{${token.charCodeAt(1).toString(16)}}` : token;
  });
  return new RegExp(source, `u${flags}`);
}
