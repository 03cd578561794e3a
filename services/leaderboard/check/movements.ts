import { accountKey, CHECK_LIMITS, runIdOf, type LoggedEvent, type Per } from '#contracts';
import { upcast, type LogReader } from '#event-store';
import { neutralNameOf, playerKey } from '#names';
import type { Database } from '#postgres';
import type { Place } from './places';

const STREAMS_AT = {
  name: '',
  text: 'SELECT stream FROM run_ticket.judged_runs WHERE position = ANY ($1)',
};

/** A served row tells an anonymous player only by its name, which the filter may have replaced. */
function mark(players: Set<string>, player: string): void {
  players.add(player).add(playerKey(neutralNameOf(player)));
}

/**
 * What has changed since a check began. The log and the boards are read at different moments, so
 * a check leaves these rows out of both. Everything else must agree, however busy the server is.
 */
export class Movements {
  private readonly runs = new Set<string>();
  /** Players all of whose rows may have changed, and those whose best run may have. */
  private readonly players = new Set<string>();
  private readonly bests = new Set<string>();

  constructor(
    private readonly reader: LogReader,
    private readonly database: Database,
    private position: number,
  ) {}

  get isEmpty(): boolean {
    return this.runs.size + this.players.size === 0;
  }

  /** Tells which rows to leave out of a board of runs, or of players. */
  on(per: Per): (row: Place) => boolean {
    return ({ runId, player }) =>
      this.runs.has(runId) ||
      this.players.has(player) ||
      (per === 'player' && this.bests.has(player));
  }

  /** Call it after reading rows, and before comparing them. */
  async catchUp(): Promise<void> {
    for (;;) {
      const events = await this.reader.after(this.position, CHECK_LIMITS.rowsPerRead);
      for (const event of events) await this.note(upcast(event));
      this.position += events.length;
      if (events.length < CHECK_LIMITS.rowsPerRead) return;
    }
  }

  private async note({ type, stream, data }: LoggedEvent): Promise<void> {
    switch (type) {
      case 'RunVerified':
      case 'RunFailed':
      case 'RunRejected':
      case 'RunDisqualified':
      case 'RunReinstated':
        this.runs.add(runIdOf(stream));
        return mark(this.bests, data.submission.player);
      case 'PlayerBanned':
      case 'PlayerUnbanned':
        return mark(this.players, data.player);
      case 'PlayerRenamed':
      case 'CountryChanged':
        return void this.players.add(accountKey(data.playerId));
      case 'PlayerErased': {
        const erased = await this.database.query<{ stream: string }>(STREAMS_AT, data.positions);
        return erased.forEach((run) => this.runs.add(runIdOf(run.stream)));
      }
      default:
        // No other event changes a row's run, score, name or place.
        return;
    }
  }
}
