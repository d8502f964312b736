import { generateKeyPairSync, randomBytes, sign } from 'node:crypto';

// Node can sign but cannot write X.509, and the little that a sandbox needs is not worth requiring openssl.

/** A certificate and its private key, in PEM. */
export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

interface Subject {
  /** The common name, which the API server takes for the user's name. */
  readonly name: string;
  readonly groups?: readonly string[];
  /** DNS names. Every certificate is also valid for 127.0.0.1 and ::1. */
  readonly hosts?: readonly string[];
}

export interface Authority {
  readonly cert: string;
  /** The result serves as a server's certificate and as a client's. */
  issue(subject: Subject): KeyPair;
  /** An intermediate authority, which this one signs. */
  delegate(name: string): Authority;
}

const DAY_MS = 86_400_000;

function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const size = body.length;
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

const hex = (digits: string): Buffer => Buffer.from(digits, 'hex');
const sequence = (...parts: Buffer[]): Buffer => der(0x30, ...parts);
const objectId = (digits: string): Buffer => der(0x06, hex(digits));
const TRUE = der(0x01, hex('ff'));
const VERSION_3 = der(0xa0, der(0x02, hex('02')));
const ECDSA_WITH_SHA256 = sequence(objectId('2a8648ce3d040302'));
const OID = { commonName: '550403', organization: '55040a', altNames: '551d11', constraints: '551d13' };
const IS_AUTHORITY = sequence(objectId(OID.constraints), TRUE, der(0x04, sequence(TRUE)));
const LOOPBACK = ['7f000001', '1'.padStart(32, '0')].map((address) => der(0x87, hex(address)));

function daysFromNow(days: number): Buffer {
  const digits = new Date(Date.now() + days * DAY_MS).toISOString().replace(/\D/g, '');
  return der(0x17, Buffer.from(`${digits.slice(2, 14)}Z`));
}

function distinguishedName({ name, groups = [] }: Subject): Buffer {
  const part = (id: string, text: string): Buffer =>
    der(0x31, sequence(objectId(id), der(0x0c, Buffer.from(text))));
  return sequence(...groups.map((group) => part(OID.organization, group)), part(OID.commonName, name));
}

function alternativeNames({ hosts = [] }: Subject): Buffer {
  const names = hosts.map((host) => der(0x82, Buffer.from(host)));
  return sequence(objectId(OID.altNames), der(0x04, sequence(...names, ...LOOPBACK)));
}

function certify(subject: Subject, extension: Buffer, issuer?: Subject & KeyPair): KeyPair {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const body = sequence(
    VERSION_3,
    der(0x02, hex('01'), randomBytes(8)),
    ECDSA_WITH_SHA256,
    distinguishedName(issuer ?? subject),
    sequence(daysFromNow(-1), daysFromNow(365)),
    distinguishedName(subject),
    publicKey.export({ type: 'spki', format: 'der' }),
    der(0xa3, sequence(extension)),
  );
  const signature = der(0x03, hex('00'), sign('sha256', body, issuer?.key ?? privateKey));
  const lines = sequence(body, ECDSA_WITH_SHA256, signature)
    .toString('base64')
    .replace(/.{1,64}/g, '$&\n');
  return {
    cert: `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`,
    key: privateKey.export({ type: 'sec1', format: 'pem' }).toString(),
  };
}

export function createAuthority(): Authority {
  return authority({ name: 'sandbox-ca' });
}

function authority(subject: Subject, parent?: Subject & KeyPair): Authority {
  const issuer = { ...subject, ...certify(subject, IS_AUTHORITY, parent) };
  return {
    cert: issuer.cert,
    issue: (holder) => certify(holder, alternativeNames(holder), issuer),
    delegate: (name) => authority({ name }, issuer),
  };
}
