import { readFileSync } from 'node:fs';
import { Client } from 'pg';
import { targetOf } from './ssl-mode';

const ADDRESS = 'postgres://ann:p%40ss@db.example:5432/games';
const CA = __filename;

/** What `pg` makes of the URL. */
function checks(query, env = {}) {
  const { url, lenient } = targetOf(`${ADDRESS}?${query}`, env);
  const { ssl, password, database } = new Client(url);
  expect([password, database]).toEqual(['p@ss', 'games']);
  if (!ssl) return 'no TLS';
  const authority = ssl.ca === readFileSync(CA, 'utf8') ? 'own CA' : 'public CAs';
  const checked = ssl.rejectUnauthorized === false ? 'nothing' : authority;
  const name = checked === 'nothing' || ssl.checkServerIdentity ? '' : ' and name';
  return `${checked}${name}${lenient ? ', with a warning' : ''}`;
}

test.each([
  ['', 'no TLS'],
  ['sslmode=disable', 'no TLS'],
  ['sslmode=prefer', 'nothing, with a warning'],
  ['sslmode=require', 'nothing, with a warning'],
  ['sslmode=require&uselibpqcompat=true', 'nothing, with a warning'],
  [`sslmode=require&sslrootcert=${CA}`, 'own CA, with a warning'],
  [`sslmode=verify-ca&sslrootcert=${CA}`, 'own CA, with a warning'],
  ['sslmode=verify-ca', 'public CAs and name'],
  ['sslmode=verify-full', 'public CAs and name'],
  [`sslmode=verify-full&sslrootcert=${CA}`, 'own CA and name'],
  [`sslrootcert=${CA}`, 'own CA and name'],
  ['sslrootcert=system', 'public CAs and name'],
  ['sslmode=require&sslrootcert=system', 'public CAs and name'],
  ['sslmode=no-verify', 'nothing'],
  ['ssl=true', 'public CAs and name'],
])('?%s checks %s', (query, expected) => {
  expect(checks(query)).toBe(expected);
});

test('the environment fills in what the URL leaves out', () => {
  const env = { PGSSLMODE: 'verify-full', PGSSLROOTCERT: CA };
  expect(checks('', env)).toBe('own CA and name');
  expect(checks('sslmode=require', env)).toBe('own CA, with a warning');
  expect(checks('sslmode=disable', env)).toBe('no TLS');
});

test.each([
  ['sslmode=required', /sslmode must be one of disable, /],
  [
    'sslmode=require&sslrootcert=/absent.pem',
    /sslrootcert must be a readable file, not \/absent.pem/,
  ],
])('?%s is refused by name', (query, message) => {
  expect(() => checks(query)).toThrow(message);
});
