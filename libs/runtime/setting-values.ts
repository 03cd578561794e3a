import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { ADMIN_ROLES, LIMITS, type AdminRole } from '#contracts';

/** Start-up cannot go on, for a reason that its one line explains to an operator. */
export class SettingError extends Error {}

/** Reads one variable's text, or throws a SettingError that completes "NAME must be …". */
export type Reader<T> = (text: string) => T;

/** Gives the function that reads a variable of `env`. A blank one counts as unset. */
export const readerOf =
  (env: Record<string, string | undefined>) =>
  <T>(name: string, reader: Reader<T>): T | undefined => {
    const text = env[name]?.trim();
    try {
      return text ? reader(text) : undefined;
    } catch (error) {
      if (!(error instanceof SettingError)) throw error;
      throw new SettingError(`${name} must be ${error.message}`);
    }
  };

/** Requests per minute. */
export interface Budgets {
  writes: number;
  reads: number;
  steps: number;
}

export interface ApiKey {
  key: string;
  /** Absent where the operator left them to the default. */
  budgets?: Budgets;
}

export interface NamedAdmin {
  name: string;
  role: AdminRole;
  token: string;
}

export const anyText: Reader<string> = (text) => text;

export function whole(min: number, max: number): Reader<number> {
  return (text) => {
    if (/^-?\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new SettingError(`a whole number from ${min} to ${max}, not ${JSON.stringify(text)}`);
  };
}

export function oneOf<const T extends string>(...choices: T[]): Reader<T> {
  return (text) => {
    const choice = choices.find((each) => each === text.toLowerCase());
    if (choice) return choice;
    throw new SettingError(`one of ${choices.join(', ')}, not ${JSON.stringify(text)}`);
  };
}

export const onOff: Reader<boolean> = (text) => oneOf('on', 'off')(text) === 'on';

export const hostName: Reader<string> = (text) => {
  if (isIP(text) || /^[\w.-]+$/.test(text)) return text;
  throw new SettingError(`an IP address or a host name, not ${JSON.stringify(text)}`);
};

/** Postgres cuts a name at 63 bytes, and keeps those that start with `pg_` for itself. */
export const rolePrefix: Reader<string> = (text) => {
  if (/^(?!pg(_|$))[a-z][a-z0-9_]{0,49}$/.test(text)) return text;
  throw new SettingError(
    `a name of up to 50 small letters, digits and _, such as staging, not ${JSON.stringify(text)}`,
  );
};

/** An entry may hold spaces, as a path can. */
export const commaSeparated: Reader<string[]> = (text) =>
  text.split(',').flatMap((entry) => entry.trim() || []);

// The readers below take secrets, so their messages never repeat the text.

export const postgresUrl: Reader<string> = (text) => {
  // A URL for a Unix socket has a user but no host, which pg takes and WHATWG URLs do not.
  if (/^postgres(ql)?:\/\//.test(text) && URL.canParse(text.replace('@/', '@socket/'))) return text;
  throw new SettingError('a URL such as postgres://user:password@host:5432/database');
};

export const httpUrl: Reader<string> = (text) => {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new SettingError('a URL that starts with https:// or http://');
};

/** One that a path may be added to, and that is safe in markup. */
export const baseUrl: Reader<string> = (text) => {
  const { origin, pathname, href } = new URL(httpUrl(text));
  if (href === origin + pathname && /^(\/[\w.~%-]+)*\/*$/.test(pathname)) {
    return href.replace(/\/+$/, '');
  }
  throw new SettingError('a URL such as https://example.com/boards, with no user, query or #');
};

export const natsUrls: Reader<string> = (text) => {
  const urls = list(text).map((url) => (url.includes('://') ? url : `nats://${url}`));
  if (urls.length > 0 && urls.every((url) => /^(nats|tls):\/\/./.test(url) && URL.canParse(url))) {
    return urls.join(',');
  }
  throw new SettingError('one or more URLs such as nats://user:password@host:4222');
};

/** A right guess is never locked out, so only its length keeps a secret from being guessed. */
const SECRET_LENGTH = 16;
const TOO_SHORT = `shorter than ${SECRET_LENGTH} characters`;

export const secret: Reader<string> = (text) => {
  if (text.length >= SECRET_LENGTH) return text;
  throw new SettingError(`at least ${SECRET_LENGTH} characters long; try openssl rand -hex 24`);
};

export const secrets: Reader<string[]> = (text) =>
  commaSeparated(text).map((key, index) => {
    if (key.length >= SECRET_LENGTH) return key;
    throw new SettingError(`a list of keys; entry ${index + 1} is ${TOO_SHORT}`);
  });

export const headerSecret: Reader<string> = (text) => {
  if (/^[!-~]+$/.test(text)) return text;
  throw new SettingError('printable ASCII without spaces, since it travels in a header');
};

export const apiKeys: Reader<ApiKey[]> = (text) =>
  list(text).map((entry, index) => {
    const match = /^([!-9;-~]+)(?::([1-9]\d*):([1-9]\d*):([1-9]\d*))?$/.exec(entry);
    if (!match) {
      throw new SettingError(`a list of key or key:writes:reads:steps; entry ${index + 1} is not`);
    }
    const [, key, writes, reads, steps] = match;
    if (key.length < SECRET_LENGTH) {
      throw new SettingError(`a list of keys; entry ${index + 1} is ${TOO_SHORT}`);
    }
    if (!writes) return { key };
    return { key, budgets: { writes: Number(writes), reads: Number(reads), steps: Number(steps) } };
  });

/** A name may hold spaces and a token colons, so only a comma or a line break ends an entry. */
export const namedAdmins: Reader<NamedAdmin[]> = (text) => {
  const tokens = new Set<string>();
  return commaSeparated(text.replaceAll('\n', ',')).map((entry, index) => {
    const wrong = (how: string): SettingError =>
      new SettingError(`a list of name:role:token; entry ${index + 1} ${how}`);
    const match = /^([^:\p{Cc}]+?)\s*:\s*([^:]*?)\s*:\s*(.+)$/u.exec(entry);
    if (!match) throw wrong('lacks one of the three');
    const [, name, given, token] = match;
    const role = ADMIN_ROLES.find((each) => each === given.toLowerCase());
    if (!role) throw wrong(`has a role other than ${ADMIN_ROLES.join(', ')}`);
    if (name.length > LIMITS.actorLength) {
      throw wrong(`has a name of over ${LIMITS.actorLength} characters`);
    }
    if (!/^[!-~]+$/.test(token)) throw wrong('has a token that is not ASCII without spaces');
    if (token.length < SECRET_LENGTH) throw wrong(`has a token ${TOO_SHORT}`);
    if (tokens.has(token)) throw wrong('has the token of an earlier one');
    tokens.add(token);
    return { name, role, token };
  });
};

export const addressRanges: Reader<string[]> = (text) =>
  list(text.replace(/^none$/i, '')).map((entry) => {
    if (isIP(entry) || (ipaddr.isValidCIDR(entry) && !entry.endsWith('/0'))) return entry;
    throw new SettingError(`a list of IP addresses or CIDR ranges, not ${JSON.stringify(entry)}`);
  });

function list(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}
