import type { SnapshotHead, SnapshotRow } from '#contracts';
import { ReplayboardError } from './error';
import { linesOf } from './lines';

export interface Snapshot<OwnRow = unknown> extends SnapshotHead {
  /** Best first. It throws if the connection breaks before the last. */
  rows: AsyncGenerator<SnapshotRow & OwnRow, void>;
}

export async function readSnapshot<OwnRow>(text: AsyncIterable<string>): Promise<Snapshot<OwnRow>> {
  const lines = linesOf(text);
  // A proxy may end a broken answer as if it were whole.
  const cutShort = (): Error =>
    new ReplayboardError('unreachable', 'The snapshot was cut short', { retryable: true });
  const first = await lines.next();
  if (first.done) throw cutShort();
  const head = JSON.parse(first.value) as SnapshotHead;

  async function* rows(): Snapshot<OwnRow>['rows'] {
    let count = 0;
    for await (const line of lines) {
      count++;
      yield JSON.parse(line) as SnapshotRow & OwnRow;
    }
    if (count < head.total) throw cutShort();
  }
  return { ...head, rows: rows() };
}
