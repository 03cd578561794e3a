import { GAME_LIMITS } from '#contracts';
import { reject, type Parsed, type Play } from '#games';

/** Refuses a play that NATS could not carry or Postgres could not store. */
export function storablePlay({ log, durationMs }: Play): Parsed<Play> {
  if (typeof log !== 'string' || !Number.isSafeInteger(durationMs) || durationMs < 0) {
    throw new TypeError('parse must give a log that is a string and a whole durationMs');
  }
  if (log.includes('\0') || !log.isWellFormed()) {
    return reject('invalid_log', 'log must be text, without NUL or half a surrogate pair.');
  }
  if (Buffer.byteLength(JSON.stringify(log)) > GAME_LIMITS.logBytes + '""'.length) {
    return reject('invalid_log', `log must be at most ${GAME_LIMITS.logBytes} bytes as JSON.`);
  }
  return { ok: true, value: { log, durationMs } };
}
