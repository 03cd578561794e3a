/** The one fold: the rows that each event stores and deletes, for memory, the tables and rebuilds. */
import { faultInFieldNames } from '#catalogue';
import { accountKey, FIRST_REQUEST, playerIdOf, runIdOf, verdictWaitMs } from '#contracts';
import type { LoggedEvent, RunResult, RunSubmitted, RunVerified, VerdictEvent } from '#contracts';
import { searchKey } from '#names';
import type { Change, CompetitionStep, Details, Entry, Rulings } from '../boards/changes';

/** The position of the entry that `changesOf` must be given with this event, if it needs one. */
export function entryNeededBy(event: LoggedEvent): number | undefined {
  return event.type === 'RunFlagged' && !event.erased ? event.data.submission.position : undefined;
}

/** Nearly every submission is followed at once by its verdict, whose entry takes the place of its own. */
export function isOvertaken(event: LoggedEvent, next: LoggedEvent | undefined): boolean {
  return (
    event.type === 'RunSubmitted' && next?.type === 'RunVerified' && next.stream === event.stream
  );
}

export function changesOf(event: LoggedEvent, entry?: Entry): Change[] {
  try {
    return event.erased && event.type !== 'PlayerErased' ? [] : fold(event, entry);
  } catch (cause) {
    const what = `event ${event.position}, a ${event.type}, cannot be applied`;
    throw new Error(`${what}: ${(cause as Error).message}`, { cause });
  }
}

function fold(event: LoggedEvent, entry: Entry | undefined): Change[] {
  const { type, data, position } = event;
  const step = (change: CompetitionStep): Change[] => [
    { action: 'store', table: 'competition_changes', row: { position, change } },
  ];
  switch (type) {
    case 'RunSubmitted':
    case 'RunRejected':
      return [entryFrom(event)];
    case 'RunFailed':
      return data.kept ? [] : [entryFrom(event)];
    case 'RunVerified':
      return [entryFrom(event), ...(data.endsApproval ? ruling(data, { approved: false }) : [])];
    case 'RunDisqualified':
    case 'RunReinstated':
      return ruling(data, { disqualified: type === 'RunDisqualified' });
    case 'RunApproved':
    case 'RunUnapproved':
      return ruling(data, { approved: type === 'RunApproved' });
    case 'RunFlagged': {
      const flagged = ruling(data, { copiedFrom: data.copiedFrom, approved: false });
      // A later verdict brings the flag itself, and another replica may have stored one already.
      if (!entry?.details || entry.verdictPosition! > position) return flagged;
      const flags = entry.flags.includes(data.flag) ? entry.flags : [...entry.flags, data.flag];
      const row = { ...entry, flags, details: { ...entry.details, flags } };
      return [{ action: 'store', table: 'entries', row }, ...flagged];
    }

    case 'PlayerBanned':
      return [{ action: 'store', table: 'bans', row: { player: data.player, position } }];
    case 'PlayerUnbanned':
      return [{ action: 'delete', table: 'bans', row: { player: data.player } }];
    case 'AccountCreated':
      return [naming(data), moving(data)];
    case 'PlayerRenamed':
      return [naming(data)];
    case 'CountryChanged':
      return [moving(data)];
    case 'TeamChanged': {
      const row = { player: accountKey(data.playerId), team: data.team };
      return [{ action: 'update', table: 'accounts', row }];
    }
    case 'PlayerErased': {
      const { positions = [], playerId } = data;
      const player = playerId ? [accountKey(playerId)] : [];
      return [
        { action: 'store', table: 'erased', row: { position, positions } },
        { action: 'erase', table: 'entries', row: { position: positions } },
        { action: 'erase', table: 'podiums', row: { position: positions } },
        { action: 'erase', table: 'records', row: { runPosition: positions } },
        { action: 'erase', table: 'bans', row: { position: positions } },
        { action: 'erase', table: 'accounts', row: { player } },
      ];
    }

    case 'BoardDefined': {
      // The same order of keys, whether the event came by broadcast or from the log.
      const { slug, name, game, rulesVersion, modes, score, points, by, teamBest, from, to } = data;
      const terms = {
        slug,
        name,
        game,
        rulesVersion,
        modes,
        score,
        points,
        by,
        teamBest,
        from,
        to,
      };
      const row = { slug, position, definition: { ...terms, createdAt: event.at } };
      return [{ action: 'store', table: 'summed_boards', row }];
    }
    case 'BoardDeleted':
      return [{ action: 'delete', table: 'summed_boards', row: { slug: data.slug } }];

    case 'CompetitionCreated':
    case 'CompetitionChanged': {
      const { game, modes, repeat } = data.terms;
      const terms = { game, modes, repeats: Boolean(repeat) };
      return step({ competition: data.competition, step: 'terms', terms });
    }
    case 'CompetitionCancelled':
      return step({ competition: data.competition, step: 'cancelled' });
    case 'RoundOpened': {
      const { game, rulesVersion, mode, competition, round } = data;
      const course = { game, rulesVersion, mode, competition, round };
      return step({ competition, step: 'opened', course });
    }
    case 'RoundHeld':
      return step({ competition: data.competition, step: 'held', round: data.round });
    case 'RoundFinalized':
      return step({ competition: data.competition, step: 'final', round: data.round });
    default:
      return [];
  }
}

function ruling({ submission }: { submission: { position: number } }, rulings: Rulings): Change[] {
  return [
    { action: 'update', table: 'entries', row: { position: submission.position, ...rulings } },
  ];
}

function naming({ playerId, name }: { playerId: string; name: string }): Change {
  const row = { player: accountKey(playerId), name, searchKey: searchKey(name) };
  return { action: 'store', table: 'accounts', row };
}

function moving({ playerId, country }: { playerId: string; country?: string | null }): Change {
  const row = { player: accountKey(playerId), country: country ?? null };
  return { action: 'update', table: 'accounts', row };
}

const STATUS_AFTER = {
  RunSubmitted: 'pending',
  RunVerified: 'verified',
  RunFailed: 'failed',
  RunRejected: 'rejected',
} as const;

function entryFrom(event: LoggedEvent<RunSubmitted | VerdictEvent>): Change {
  const submitted = event.type === 'RunSubmitted';
  const { position, at } = submitted ? event : event.data.submission;
  const run = submitted ? event.data : event.data.submission;
  const { game, rulesVersion, mode, competition, round, sharedSeed, name, player } = run;
  const verified = event.type === 'RunVerified' ? event.data : undefined;
  if (verified && ![verified.score, verified.tieBreak].every(Number.isSafeInteger))
    throw new Error('its score and tie-break must be whole numbers');
  const key = playerIdOf(player) ? player : searchKey(name);
  const row: Entry = {
    position,
    verdictPosition: submitted ? undefined : event.position,
    runId: runIdOf(event.stream),
    game,
    rulesVersion,
    mode,
    competition,
    round,
    sharedSeed,
    name,
    player,
    team: run.team,
    searchKey: key === player ? undefined : key,
    submittedAt: at,
    status: STATUS_AFTER[event.type],
    listed: verified?.listed ?? true,
    unplaced: verified?.unplaced,
    flags: verified?.flags ?? [],
    pace: verified?.pace === 'live' ? 'live' : undefined,
    previousScore: submitted ? undefined : event.data.previousScore,
    score: verified?.score,
    tieBreak: verified?.tieBreak,
    details: verified && detailsOf(verified),
    result: verified && (inKeyOrder(verified.result) as unknown as RunResult),
  };
  if (!submitted && event.data.request === FIRST_REQUEST) row.waitMs = verdictWaitMs(event);
  return { action: 'store', table: 'entries', row };
}

/** Outcomes of format 1 were not checked, so a `row` may have a field such as `rank`. */
function detailsOf({ durationMs, flags, row }: RunVerified['data']): Details {
  return { durationMs, flags, ...inKeyOrder(row, (key) => !faultInFieldNames('row', [key])) };
}

/**
 * `jsonb` reorders keys, so an event read from the log differs from its broadcast. Replicas must
 * print the same bytes whichever they got, or one board would have several ETags.
 */
export function inKeyOrder(
  fields: Record<string, number>,
  keeps: (key: string) => boolean = () => true,
): Record<string, number> {
  const ordered: Record<string, number> = {};
  for (const key of Object.keys(fields).sort()) if (keeps(key)) ordered[key] = fields[key];
  return ordered;
}
