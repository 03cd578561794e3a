/**
 * The server looks up and calls whatever a body's `url` names. So that field is never left to
 * chance: it leads to the run's own receiver on loopback, or it names no host at all.
 */
import fc, { type Arbitrary } from 'fast-check';
import { isRecord } from '#games';
import { junk, weighted } from './values';

const HOSTLESS = [null, 7, true, [], {}, '', ' ', 'not a url', '/hooks', 'http://', 'mailto:'];

/** `receiver` is an origin, such as `http://127.0.0.1:4000`. */
export function hookUrls(receiver: string): Arbitrary<unknown> {
  // After the slash, nothing can change the host.
  const home = junk.map((tail) => `${receiver}/${JSON.stringify(tail).slice(1, -1)}`);
  return weighted<unknown>(
    [3, fc.constant(`${receiver}/hooks`)],
    [3, home],
    [2, fc.constantFrom(undefined, ...HOSTLESS)],
  );
}

/** The last look at every body before it is sent. It does not rely on the server's validation. */
export function staysHome(body: string, receiver: string): boolean {
  let fields: unknown;
  try {
    fields = JSON.parse(body.replace(/^\ufeff/, ''));
  } catch {
    return true;
  }
  if (!isRecord(fields) || !('url' in fields)) return true;
  const { url } = fields;
  if (typeof url === 'string' && url.startsWith(`${receiver}/`)) return true;
  return HOSTLESS.some((each) => JSON.stringify(each) === JSON.stringify(url));
}
