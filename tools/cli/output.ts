import { once } from 'node:events';
import type { Row, SumRow } from '#contracts';

export type Cell = string | number | null | undefined;

const PROGRESS_EVERY_MS = { terminal: 100, log: 2000 };

/** Other people's text must not move the cursor, start a line or turn the line round. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, ' ');
}

/** The same for a text of several lines, such as a stack. */
export function printableLines(text: string): string {
  return text.trimEnd().split('\n').map(printable).join('\n');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function indentedJson(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

/** Numbers stand to the right. Put free text last: its width on screen cannot be known. */
export function table(head: string[], rows: Cell[][]): string {
  const lines = [head, ...rows].map((row) => row.map((cell) => printable(String(cell ?? '-'))));
  const pads = head.map((name, column) => {
    const width = lines.reduce((most, line) => Math.max(most, line[column].length), 0);
    const numeric = name === 'score' || rows.some((row) => typeof row[column] === 'number');
    return (text: string) => (numeric ? text.padStart(width) : text.padEnd(width));
  });
  return lines
    .map((line) => line.map((text, column) => pads[column](text)).join('  '))
    .map((line) => line.trimEnd())
    .join('\n');
}

export function rowTable(
  rows: Partial<Row & SumRow>[],
  print = (score: number | string): Cell => score,
): string {
  if (rows.length === 0) return 'No runs yet.';
  // An anonymous player can have an account's name, so the two must be told apart.
  const columns: Record<string, keyof (Row & SumRow)> = {
    rank: 'rank',
    overall: 'globalRank',
    score: 'score',
    members: 'members',
    team: 'team',
    run: 'id',
    account: 'playerId',
    name: 'name',
  };
  const shown = Object.entries(columns).filter(([, key]) =>
    rows.some((row) => (row[key] ?? null) !== null),
  );
  return table(
    shown.map(([head]) => head),
    rows.map((row) =>
      shown.map(([, key]) =>
        key === 'score' ? print(row.exactScore ?? row.score!) : (row[key] as Cell),
      ),
    ),
  );
}

/** One `path  value` line for each leaf of an object. */
export function fields(value: object): string {
  const leaves = (each: unknown, path: string[]): Cell[][] =>
    typeof each === 'object' && each !== null
      ? Object.entries(each).flatMap(([key, inner]) => leaves(inner, [...path, key]))
      : [[path.join('.'), String(each ?? '-')]];
  return table(['', ''], leaves(value, [])).trimStart();
}

/** Results go to stdout, as text or JSON, and progress to stderr. */
export class Output {
  private progressAt = performance.now();

  constructor(private readonly json: boolean) {
    process.stdout.on('error', (error: NodeJS.ErrnoException) => {
      // The reader, such as `head`, has seen enough.
      if (error.code === 'EPIPE') process.exit(0);
      throw error;
    });
  }

  /** In JSON, one line for each result. */
  result<T>(value: T, asText: (value: T) => string): void {
    this.clearProgress();
    process.stdout.write(`${this.json ? JSON.stringify(value) : asText(value)}\n`);
  }

  /** For an export, which may be larger than memory. */
  async raw(text: string): Promise<void> {
    if (!process.stdout.write(text)) await once(process.stdout, 'drain');
  }

  /** Something to know that is not a result. With --json, stderr is kept for the error. */
  note(line: string): void {
    this.clearProgress();
    if (!this.json) process.stderr.write(`${printable(line)}\n`);
  }

  progress(line: string): void {
    const { isTTY } = process.stderr;
    if (this.json) return;
    if (performance.now() - this.progressAt < PROGRESS_EVERY_MS[isTTY ? 'terminal' : 'log']) return;
    this.progressAt = performance.now();
    this.clearProgress();
    process.stderr.write(printable(line) + (isTTY ? '\r' : '\n'));
  }

  clearProgress(): void {
    if (process.stderr.isTTY) process.stderr.clearLine(0);
  }
}
