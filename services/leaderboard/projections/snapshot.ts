/**
 * A snapshot holds the ranked runs of one stretch of the log, in the form that loads fastest: a list
 * of shapes, and then the runs, with their labels as memory keeps them. Whoever changes this form,
 * or that of a label, must empty the stored snapshots in a migration.
 */
import type { Details, Entered } from '../boards/changes';
import { utcDayOf } from '../boards/periods';
import type { BulkLoad } from '../boards/runs/bulk-load';
import { encodeLabel } from '../boards/runs/label';
import { ByteReader, ByteWriter } from '../index/index';

/** What many runs have in common. `entered` is the JSON of the `ENTERED` fields, in that order. */
type Shape = [entered: string, live: boolean, form: string, hasTeam?: boolean];
const ENTERED = ['game', 'rulesVersion', 'mode', 'competition', 'round', 'sharedSeed', 'unplaced'];

/** As `leaderboard.snapshot_entries` gives it. */
export type SnapshotEntry = [
  entered: string,
  live: boolean,
  key: [position: number, score: number, tieBreak: number],
  run: [runId: string, name: string, player: string, at: number, details: Details],
  team?: string | null,
];

export function writeSnapshot(entries: SnapshotEntry[]): Buffer {
  const shapes: Shape[] = [];
  const numbers = new Map<string, number>();
  const runs = new ByteWriter();
  for (const [entered, live, key, [runId, name, player, at, details], team] of entries) {
    const label = encodeLabel({ runId, name, player, at, details });
    const shape = `${live}${!team}${entered}${label.form}`;
    if (!numbers.has(shape))
      numbers.set(shape, shapes.push([entered, live, label.form, !!team]) - 1);
    for (const number of [numbers.get(shape)!, ...key, utcDayOf(at)]) runs.number(number);
    runs.text(player);
    runs.span(label);
    if (team) runs.text(team);
  }
  const head = new ByteWriter();
  head.text(JSON.stringify(shapes));
  return Buffer.concat([head, runs].map(({ bytes, end }) => bytes.subarray(0, end)));
}

export function readSnapshot(bytes: Buffer, loads: BulkLoad[]): void {
  const reader = new ByteReader(bytes);
  const shapes = (JSON.parse(reader.text()) as Shape[]).map(([json, live, form, hasTeam]) => {
    const values = JSON.parse(json) as unknown[];
    const entered = Object.fromEntries(ENTERED.map((field, n) => [field, values[n] ?? undefined]));
    const adders = loads.flatMap((load) => load.adderFor(entered as unknown as Entered) ?? []);
    return { adders, live, form, hasTeam };
  });
  // The same four objects serve every run, as a start may read ten million.
  const player = { bytes, start: 0, end: 0 };
  const team = { bytes, start: 0, end: 0 };
  const label = { bytes, start: 0, end: 0, form: '' };
  const run = { score: 0, tieBreak: 0, position: 0, day: 0, live: false, label, team: 0 };
  while (reader.at < bytes.length) {
    const { adders, live, form, hasTeam } = shapes[reader.number()];
    run.live = live;
    label.form = form;
    run.position = reader.number();
    run.score = reader.number();
    run.tieBreak = reader.number();
    run.day = reader.number();
    reader.span(player);
    reader.span(label);
    if (hasTeam) reader.span(team);
    for (const add of adders) add(run, player, hasTeam ? team : undefined);
  }
}
