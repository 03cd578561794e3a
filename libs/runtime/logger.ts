import type { LoggerService } from '@nestjs/common';
import { destination, pino, type Logger } from 'pino';
import { RUNTIME_LIMITS } from '#contracts';
import { SettingError } from './setting-values';
import type { Settings } from './settings';

export type { Logger };

/** The process's one way out, however many loggers it makes. */
let output: ((text: string) => void) | undefined;

function openOutput(): (text: string) => void {
  const stdout = destination({ dest: 1, sync: false, maxLength: RUNTIME_LIMITS.bufferedLogBytes });
  let lines = '';
  const flush = (): void => {
    if (lines) stdout.write(lines);
    lines = '';
  };
  // Ahead of pino's own listener, which empties `stdout`.
  process.prependListener('exit', flush);
  return (text) => {
    if (!lines) setTimeout(flush, RUNTIME_LIMITS.logFlushMs).unref();
    lines += text;
  };
}

export function createLogger(
  service: string,
  settings: Pick<Settings, 'logLevel' | 'logFormat'>,
): Logger {
  const write = (output ??= openOutput());
  return pino(
    {
      level: settings.logLevel,
      base: { service, pid: process.pid },
      timestamp,
      formatters: { level: (level) => ({ level }) },
    },
    { write: settings.logFormat === 'text' ? (line) => write(asText(line)) : write },
  );
}

let stamp = { ms: 0, text: '' };

/** A batch logs many lines in one millisecond, and printing a date costs as much as the rest of one. */
function timestamp(): string {
  const ms = Date.now();
  if (ms !== stamp.ms) stamp = { ms, text: `,"time":"${new Date(ms).toISOString()}"` };
  return stamp.text;
}

/** `12:00:01 gateway  message key=value`. Values that are not plain words stay quoted and escaped. */
export function asText(line: string): string {
  const { time, level, service, pid, msg, err, ...fields } = JSON.parse(line);
  let text = `${time.slice(11, 19)} ${service.padEnd(15)} `;
  if (level !== 'info') text += `${level.toUpperCase()} `;
  text += msg ?? '';
  for (const [key, value] of Object.entries(fields)) {
    const plain = typeof value === 'string' && /^[\w/:.-]+$/.test(value);
    text += ` ${key}=${plain ? value : JSON.stringify(value)}`;
  }
  return err?.stack ? `${text}\n${err.stack}\n` : `${text}\n`;
}

/** Sends Nest's own messages to our log, with its start-up chatter at `debug`. */
export function nestLogger(log: Logger): LoggerService {
  return {
    log: (message) => log.debug(String(message)),
    // That context only warns of the preview from which the API's document is made.
    warn: (message, context) =>
      log[context === 'NestApplicationContext' ? 'debug' : 'warn'](String(message)),
    error(message, stack) {
      // Start-up ends with its one line.
      if (message instanceof SettingError) return;
      log.error({ err: message instanceof Error ? message : { stack } }, String(message));
    },
  };
}
