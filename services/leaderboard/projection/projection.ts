import { LRUCache } from 'lru-cache';
import { BOARD_LIMITS, FIRST_REQUEST, type LoggedEvent } from '#contracts';
import { Subscription, type LogReader } from '#event-log';
import { Batcher, Unavailable } from '#messaging';
import { repeat, type Log, type Running } from '#runtime';
import type { Rankings } from '../ranking/rankings';
import { changesOf, withFlag, type BrokenRecord, type Change, type StoredEntry } from './changes';
import type { Store, Stretch } from './store';

export interface ProjectionParts {
  reader: LogReader;
  store: Store;
  log: Log;
  onApplied(events: LoggedEvent[]): void;
}

const RESTORED = new Unavailable('the database was restored, and the boards are being loaded anew');

/**
 * Rankings that follow the log. Each event changes memory at once. Its commit to the tables trails
 * behind, which loses nothing: the log has the event, and a restart reads on from the checkpoint.
 */
export class Projection {
  readonly subscription: Subscription;
  /** The last event that memory reflects. */
  position: number;
  /** The tables' checkpoint, as last seen. Any replica may have moved it. */
  stored: number;

  private unstored: Stretch['changes'] = [];
  private readonly commits = new Batcher<null, void>(async (askers) => {
    await this.commit();
    return askers.map(() => undefined);
  });
  private readonly committing: Running;
  private commitFailure: Error | undefined;
  /** Once set, memory is not to be read, moved on or stored. */
  private damage: Error | undefined;

  /** The latest verdicts, by the position of their submission. */
  readonly verdicts = new LRUCache<number, StoredEntry>({
    max: BOARD_LIMITS.recentVerdicts,
    dispose: (_entry, position) => (this.forgotten = Math.max(this.forgotten, position)),
  });
  /** A run submitted after this position has no verdict unless `verdicts` has it. */
  forgotten: number;

  constructor(
    private readonly parts: ProjectionParts,
    readonly rankings: Rankings,
    readonly generation: number,
    checkpoint: number,
  ) {
    this.position = this.stored = this.forgotten = checkpoint;
    this.subscription = new Subscription(parts.reader, parts.log, {
      what: 'projecting',
      after: checkpoint,
      handle: (events) => this.handle(events),
    });
    this.committing = repeat(parts.log, 'storing the boards', BOARD_LIMITS.commitMs, () =>
      this.flush(),
    );
  }

  /** Why it makes no progress. An outage counts only once memory has had to wait for the tables. */
  get obstacle(): string | undefined {
    const isHeldUp = this.isStopped || this.position - this.stored >= BOARD_LIMITS.trailingEvents;
    const failure = this.damage ?? (isHeldUp ? this.commitFailure : undefined);
    return failure?.message ?? this.subscription.obstacle;
  }

  /** Whether there is an event that it cannot get past. */
  get isStopped(): boolean {
    const failure = this.damage ?? this.commitFailure;
    return Boolean(this.subscription.obstacle ?? (failure && !(failure instanceof Unavailable)));
  }

  get isRestored(): boolean {
    return this.damage === RESTORED;
  }

  /** The log or the tables have gone back, so memory may hold events that now never happened. */
  noteRestore(): void {
    this.damage = RESTORED;
  }

  /** Whether memory gets to a position of the log in time. Throws if it is known that it cannot. */
  async reach(position: number, withinMs: number): Promise<boolean> {
    if (this.damage || (this.position < position && this.subscription.obstacle))
      throw new Unavailable(`the boards have stopped: ${this.obstacle}`);
    return this.position >= position || this.subscription.reach(position, withinMs);
  }

  /** Resolves once the tables hold all that memory holds now. */
  async flush(): Promise<void> {
    if (this.stored < this.position || this.rankings.podiums.hasChanged)
      await this.commits.add(null);
  }

  /** The records that events up to a position broke, and that the tables may lack. */
  async unstoredRecords(through: number): Promise<BrokenRecord[]> {
    if (!this.isStopped && !(await this.reach(through, BOARD_LIMITS.catchUpMs)))
      throw new Unavailable('the boards are catching up');
    const records = this.unstored.filter((change) => change.kind === 'record');
    return records.filter(({ asOf }) => asOf <= through);
  }

  async stop(): Promise<void> {
    await Promise.all([this.subscription.stop(), this.committing.stop()]);
  }

  private async handle(events: LoggedEvent[]): Promise<void> {
    if (this.position - this.stored >= BOARD_LIMITS.trailingEvents) await this.flush();
    if (this.damage) throw this.damage;

    // After a failure the same events come again, and those before it have been applied.
    const fresh = events.filter(({ position }) => position > this.position);
    for (const event of fresh) this.apply(event);
    this.parts.onApplied(fresh);

    const isFarAhead = 2 * (this.position - this.stored) >= BOARD_LIMITS.trailingEvents;
    // The loop that commits reports a failure.
    if (isFarAhead || this.rankings.podiums.hasChanged) this.flush().catch(() => undefined);
  }

  private apply(event: LoggedEvent): void {
    // This is where an unfit event throws, before anything has been touched.
    const changes = changesOf(event);
    try {
      for (const change of changes) {
        this.rankings.apply(change);
        this.noteVerdict(change);
      }
    } catch (cause) {
      throw (this.damage = new Error(`event ${event.position} broke the boards`, { cause }));
    }
    this.position = event.position;
    if (this.position <= this.stored) return;
    this.unstored.push(...changes);
    if (event.type !== 'RunVerified' || event.data.request !== FIRST_REQUEST) return;
    const record = this.rankings.recordOf(event.data.submission.position);
    if (record) this.unstored.push({ ...record, asOf: event.position });
  }

  private noteVerdict(change: Change): void {
    const { verdicts } = this;
    if (change.kind === 'entry' && change.status !== 'pending')
      verdicts.set(change.position, change);
    if (change.kind === 'erasure') change.positions.forEach((at) => verdicts.delete(at));
    if (change.kind !== 'flag') return;
    const verdict = verdicts.peek(change.position);
    if (!verdict?.details) return;
    const details = withFlag(verdict.details, change.flag);
    const flagged = { ...verdict, details, flags: details.flags };
    verdicts.set(change.position, flagged, { noDisposeOnSet: true });
  }

  private async commit(): Promise<void> {
    if (this.damage) throw this.damage;
    const { podiums } = this.rankings;
    const stretch = { after: this.stored, through: this.position, changes: this.unstored };
    const places = podiums.take();
    try {
      const { stored, placed } = await this.parts.store.commit(this.generation, stretch, places);
      // Replicas may disagree on a podium for a moment, so each keeps its own until it has written it.
      if (!placed) podiums.putBack(places);
      if (stored < Math.max(stretch.after, stretch.through)) throw (this.damage = RESTORED);
      this.stored = stored;
      this.unstored = this.unstored.filter(({ asOf }) => asOf > stored);
      this.commitFailure = undefined;
    } catch (error) {
      podiums.putBack(places);
      throw (this.commitFailure = error as Error);
    }
  }
}
