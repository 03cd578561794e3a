import { LRUCache } from 'lru-cache';
import type { LoggedEvent, RunFailed, RunVerified } from '#contracts';
import { Ladder, type Exclusions } from '../ranking/ladder';
import { entryFrom, isFirstVerdict, type StoredEntry } from './entry';

/** Enough for every finish in flight to find its verdict here. */
const RECENT_VERDICTS = 5000;

/**
 * One replica's copy of the boards, exactly as of one position in the log. It is only a cache:
 * loaded from Postgres, then moved on by events that Postgres already reflects.
 */
export class Rankings {
  readonly exclusions: Exclusions = { banned: new Set(), disqualified: new Set() };

  readonly ladders = new Map<string, Ladder>();
  private readonly recent = new LRUCache<number, StoredEntry>({
    max: RECENT_VERDICTS,
    dispose: (_entry, position) =>
      (this.forgottenThrough = Math.max(this.forgottenThrough, position)),
  });
  private forgottenThrough: number;

  constructor(
    readonly generation: number,
    public position: number,
  ) {
    this.forgottenThrough = position;
  }

  ladder(game: string, rulesVersion: number): Ladder {
    const name = `${game} ${rulesVersion}`;
    let ladder = this.ladders.get(name);
    if (!ladder) this.ladders.set(name, (ladder = new Ladder(this.exclusions)));
    return ladder;
  }

  recentVerdict(position: number): StoredEntry | undefined {
    return this.recent.peek(position);
  }

  /** False means that `recentVerdict` tells the truth about this run, even by finding nothing. */
  mayHaveForgotten(position: number): boolean {
    return position <= this.forgottenThrough && !this.recent.has(position);
  }

  apply(event: LoggedEvent): void {
    this.position = event.position;
    switch (event.type) {
      case 'RunVerified':
      case 'RunFailed':
        return this.applyVerdict(event);
      case 'RunDisqualified':
      case 'RunReinstated': {
        const { position, game, rulesVersion, player } = event.data.submission;
        this.exclusions.disqualified[event.type === 'RunDisqualified' ? 'add' : 'delete'](position);
        return this.ladder(game, rulesVersion).review(player);
      }
      case 'PlayerBanned':
      case 'PlayerUnbanned':
        this.exclusions.banned[event.type === 'PlayerBanned' ? 'add' : 'delete'](event.data.player);
        return this.ladders.forEach((ladder) => ladder.review(event.data.player));
      default:
        return;
    }
  }

  private applyVerdict(event: LoggedEvent<RunVerified | RunFailed>): void {
    const entry = entryFrom(event);
    const { position, runId, name, player, score = 0, tieBreak = 0 } = entry;
    const at = Date.parse(entry.submittedAt);
    const details = JSON.stringify(entry.details ?? {});
    const run = { score, tieBreak, position, player, runId, name, at, details };
    const ladder = this.ladder(entry.game, entry.rulesVersion);
    this.recent.set(position, entry);
    if (isFirstVerdict(event)) ladder.add(run);
    else ladder.replace(run);
  }
}
