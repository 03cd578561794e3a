import { LRUCache } from 'lru-cache';
import { BOARD_LIMITS, isFirstScore, type LoggedEvent } from '#contracts';
import { bearsOnNames, fingerprintOf, Subscription, type LogReader } from '#event-store';
import { Batcher, Unavailable } from '#messaging';
import { repeat, type Log, type Running } from '#runtime';
import type { Change, Entry } from '../boards/changes';
import { changesOf, entryNeededBy, isOvertaken } from './fold';
import type { Rankings } from './rankings';
import type { Loaded, Store } from './store';
import { lastEntry, type DatedChange } from './writes';

export interface ProjectionParts {
  reader: LogReader;
  store: Store;
  log: Log;
  onApplied(events: LoggedEvent[]): void;
}

const RESTORED = new Unavailable(
  'the log has gone back in time, and the boards are being loaded anew',
);

/**
 * Rankings that follow the log. Each event changes memory at once. Its commit to the tables comes
 * later, which loses nothing: the log has the event, and a restart reads on from the checkpoint.
 */
export class Projection {
  readonly subscription: Subscription;
  readonly rankings: Rankings;
  readonly generation: number;
  /** The last event that memory reflects. */
  position: number;
  /** The tables' checkpoint, as last seen. Any replica may have moved it. */
  stored: number;

  /** Of the event at `position`. */
  private fingerprint: number;
  private unstored: DatedChange[] = [];
  private readonly commits = new Batcher<null, void>(async (askers) => {
    await this.commit();
    return askers.map(() => undefined);
  });
  private readonly committing: Running;
  private commitFailure: Error | undefined;
  /** A bug that left memory half changed, or a sign that the tables have gone back. */
  private fault: Error | undefined;

  /** The latest verdicts, by the position of their submission. */
  readonly verdicts = new LRUCache<number, Entry>({
    max: BOARD_LIMITS.recentVerdicts,
    dispose: (_entry, position) => (this.forgotten = Math.max(this.forgotten, position)),
  });
  /** A run submitted after this position has no verdict unless `verdicts` has it. */
  forgotten: number;

  constructor(
    private readonly parts: ProjectionParts,
    { id, checkpoint, fingerprint, rankings }: Loaded,
  ) {
    this.rankings = rankings;
    this.generation = id;
    this.fingerprint = fingerprint;
    this.position = this.stored = this.forgotten = checkpoint;
    this.subscription = new Subscription(parts.reader, parts.log, {
      what: 'projecting',
      after: checkpoint,
      fingerprint,
      handle: (events) => this.handle(events),
    });
    this.committing = repeat(parts.log, 'storing the boards', BOARD_LIMITS.commitMs, () =>
      this.flush(),
    );
  }

  /** If this is set, memory is not to be read, moved on or stored. */
  private get damage(): Error | undefined {
    return this.subscription.isRewound ? RESTORED : this.fault;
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

  /** The tables have gone back, so memory may hold events that now never happened. */
  noteRestore(): void {
    this.fault = RESTORED;
  }

  /** Whether memory gets to a position of the log in time. Throws if it is known that it cannot. */
  async reach(position: number, withinMs: number): Promise<boolean> {
    if (this.damage || (this.position < position && this.subscription.obstacle))
      throw new Unavailable(`the boards have stopped: ${this.obstacle}`);
    return this.position >= position || this.subscription.reach(position, withinMs);
  }

  /** Resolves once the tables hold all that memory holds now. */
  async flush(): Promise<void> {
    if (this.stored < this.position || this.rankings.ordinary.podiums.hasChanged)
      await this.commits.add(null);
  }

  /** The same for the podiums, which are stored after their events if they lost a run or are many. */
  async flushPodiums(): Promise<void> {
    await this.subscription.reach(this.position, BOARD_LIMITS.catchUpMs);
    await this.flush();
    // The first commit leaves them out if another replica has got further.
    if (this.rankings.ordinary.podiums.hasChanged) await this.flush();
  }

  /** The records that events up to a position broke, and that the tables may lack. */
  unstoredRecords(through: number): DatedChange[] {
    return this.unstored.filter(
      ({ action, table, asOf }) => action === 'store' && table === 'records' && asOf <= through,
    );
  }

  async stop(): Promise<void> {
    await Promise.all([this.subscription.stop(), this.committing.stop()]);
  }

  private async handle(events: LoggedEvent[]): Promise<void> {
    if (this.position - this.stored >= BOARD_LIMITS.trailingEvents) await this.flush();
    if (this.damage) throw this.damage;

    // After a failure the same events come again, and those before it have been applied.
    const fresh = events.filter(({ position }) => position > this.position);
    try {
      for (const [index, event] of fresh.entries())
        if (isOvertaken(event, fresh.at(index + 1))) this.pass(event);
        else await this.apply(event);
    } finally {
      await this.rankings.ordinary.podiums.refill();
    }
    this.parts.onApplied(fresh);

    const isFarAhead = 2 * (this.position - this.stored) >= BOARD_LIMITS.trailingEvents;
    // The loop that commits reports a failure.
    if (isFarAhead || this.rankings.ordinary.podiums.hasChanged)
      this.flush().catch(() => undefined);
  }

  private async apply(event: LoggedEvent): Promise<void> {
    const asOf = event.position;
    const needed = entryNeededBy(event);
    // This is where an unfit event throws, before anything has been touched.
    const changes = changesOf(event, needed ? await this.entryAt(needed) : undefined);
    if (bearsOnNames(event))
      this.rankings.filterNamesBy(await this.parts.store.nameFilters.current());
    try {
      for (const change of changes) {
        await this.rankings.apply(change);
        this.noteVerdict(change);
      }
    } catch (cause) {
      throw (this.fault = new Error(`event ${asOf} broke the boards`, { cause }));
    }
    this.pass(event);
    if (asOf <= this.stored) return;
    for (const change of changes) this.unstored.push({ asOf, ...change });

    // A record depends on the ranks of the moment, which the fold does not know.
    if (event.type !== 'RunVerified' || !isFirstScore(event.data)) return;
    const record = this.rankings.ordinary.recordOf(event.data.submission.position);
    if (record)
      this.unstored.push({
        action: 'store',
        table: 'records',
        row: { position: asOf, ...record },
        asOf,
      });
  }

  private pass(event: LoggedEvent): void {
    this.position = event.position;
    this.fingerprint = fingerprintOf(event);
  }

  private async entryAt(position: number): Promise<Entry | undefined> {
    const known = this.verdicts.peek(position) ?? lastEntry(this.unstored, position);
    return known ?? (await this.parts.store.judged([position]))[0];
  }

  private noteVerdict({ table, action, row }: Change): void {
    if (table !== 'entries') return;
    if (action === 'store' && row.status !== 'pending')
      this.verdicts.set(row.position, row, { noDisposeOnSet: true });
    if (action === 'erase') row.position.forEach((position) => this.verdicts.delete(position));
  }

  private async commit(): Promise<void> {
    if (this.damage) throw this.damage;
    const { podiums } = this.rankings.ordinary;
    const { stored: after, position: through, fingerprint } = this;
    const stretch = { after, through, fingerprint, changes: this.unstored.slice() };
    const { changes: places, putBack } = podiums.take();
    try {
      await this.subscription.confirm();
      if (this.isRestored) throw RESTORED;
      const { stored, placed } = await this.parts.store.commit(this.generation, stretch, places);
      // Replicas may disagree on a podium for a moment, so each keeps its own until it has written it.
      if (!placed) putBack();
      if (stored === null || stored < Math.max(after, through)) throw (this.fault = RESTORED);
      this.stored = stored;
      this.unstored = this.unstored.filter(({ asOf }) => asOf > stored);
      this.commitFailure = undefined;
    } catch (error) {
      putBack();
      throw (this.commitFailure = error as Error);
    }
  }
}
