/** The one place that says which public events follow from an event of the log. */
import { Injectable } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import {
  isFirstScore,
  runIdOf,
  runStream,
  type DomainEvent,
  type FeedData,
  type FeedEvent,
  type FeedRun,
  type FeedStanding,
  type FeedType,
  type LoggedEvent,
  type OfRound,
  type RoundOpened,
  type SubmissionRef,
} from '#contracts';
import { History, playerWith, type Deed, type Past } from './history';

type OfRun = LoggedEvent<Extract<DomainEvent, { data: { submission: SubmissionRef } }>>;

/** What was looked up for a page. */
interface Known {
  keys: Map<number, string>;
  pasts: Map<number, Past>;
  openings: Map<number, RoundOpened['data']>;
  entrants: Map<string, string>;
  erasedRuns: Map<number, string[]>;
}

/** Of a run that is judged in the commit that stores it, as nearly all are. */
const NO_PAST: Past = { verdict: null, disqualified: false, banned: false };
/** What a later verdict must change to be news. */
const RANKED_BY = ['score', 'tieBreak', 'pace', 'listed', 'placed'] as const;

/** They follow from the log alone, so they are the same whenever and wherever they are made. */
@Injectable()
export class PublicEvents {
  constructor(
    private readonly history: History,
    private readonly catalogue: Catalogue,
  ) {}

  async of(events: LoggedEvent[]): Promise<FeedEvent[]> {
    const known = await this.lookUp(events);
    return events.flatMap((event) => this.following(event, known));
  }

  private async lookUp(events: LoggedEvent[]): Promise<Known> {
    const { history } = this;
    const withPast = events.filter(
      (event): event is OfRun =>
        'submission' in event.data && event.data.submission.position < event.position - 1,
    );
    const declared = events.filter(
      (event) => event.type === 'RoundFinalized' || event.type === 'RoundAmended',
    );
    const erasedRuns: Known['erasedRuns'] = new Map();
    for (const { type, data, position } of events) {
      if (type === 'PlayerErased')
        erasedRuns.set(position, await history.erasedRuns(data.positions));
    }
    return {
      keys: await history.keys(events.flatMap((event) => deedOf(event) ?? [])),
      pasts: await history.pasts(withPast),
      openings: await history.openings(declared),
      entrants: await history.entrants(
        declared.flatMap(({ data }) => data.top.map(({ runId }) => runId)),
      ),
      erasedRuns,
    };
  }

  private following(event: LoggedEvent, known: Known): FeedEvent[] {
    const { type, data, position } = event;
    const tell = <Type extends FeedType>(as: Type, told: FeedData[Type]): FeedEvent[] => [
      {
        specversion: '1.0',
        id: `${event.id}:${as}`,
        source: '/replayboard',
        type: as,
        time: event.at,
        position,
        data: told,
      } as FeedEvent,
    ];
    const key = known.keys.get(deedOf(event)?.position ?? 0)!;
    const past = known.pasts.get(position) ?? NO_PAST;

    switch (type) {
      case 'RunVerified':
      case 'RunRejected':
      case 'RunFailed': {
        if (type === 'RunFailed' && data.kept) return [];
        const verdict = type === 'RunVerified' ? data : null;
        const standing = (given: Past['verdict'], { disqualified, banned }: Past): FeedStanding =>
          this.standing(event, key, given, disqualified || banned);
        if (verdict && isFirstScore(verdict)) {
          const { score, tieBreak, durationMs, result, flags } = verdict;
          const scored = { score, tieBreak, durationMs, result, flags };
          const verified = tell('run.verified', Object.assign(standing(verdict, past), scored));
          if (flags.length === 0) return verified;
          return [...verified, ...tell('run.flagged', { flags, ...runOf(event, key) })];
        }
        const [before, after] = [past.verdict, verdict].map((each) => standing(each, NO_PAST));
        if (RANKED_BY.every((field) => before[field] === after[field])) return [];
        return tell('run.rescored', { ...standing(verdict, past), previousScore: before.score });
      }
      case 'RunFlagged':
        return tell('run.flagged', {
          ...runOf(event, key),
          flags: [data.flag],
          copiedFrom: data.copiedFrom,
        });
      case 'RunDisqualified':
        return tell('run.disqualified', this.standing(event, key, past.verdict, true));
      case 'RunReinstated':
        return tell('run.reinstated', this.standing(event, key, past.verdict, past.banned));

      case 'RoundOpened':
        return tell('competition.opened', {
          ...roundOf(data),
          seed: data.seed,
          seedCommitment: data.seedCommitment,
        });
      case 'RoundFinalized':
      case 'RoundAmended':
        return tell(type === 'RoundAmended' ? 'competition.amended' : 'competition.final', {
          ...roundOf(known.openings.get(position)!),
          total: data.total,
          digest: data.digest,
          top: data.top.map(({ runId, score }, place) => ({
            ...{ rank: place + 1, runId, score },
            ...playerWith(known.entrants.get(runStream(runId))!),
          })),
        });

      case 'PlayerBanned':
        return tell('player.banned', playerWith(key));
      case 'PlayerUnbanned':
        return tell('player.unbanned', playerWith(key));
      case 'PlayerRenamed':
        return tell('player.renamed', playerWith(data.playerId));
      case 'PlayerErased': {
        const { playerId = null } = data;
        const playerKey = data.runIds || data.part ? null : (playerId ?? key ?? null);
        return tell('player.erased', {
          playerKey,
          playerId,
          runIds: known.erasedRuns.get(position)!,
        });
      }
      default:
        return [];
    }
  }

  private standing(
    event: OfRun,
    key: string,
    verdict: Past['verdict'],
    isExcluded: boolean,
  ): FeedStanding {
    const { game, position, competition, sharedSeed } = event.data.submission;
    // Where higher is better, 0 means that nothing was played.
    const ranks = !!verdict && (verdict.score !== 0 || !!this.catalogue.find(game)?.lowerIsBetter);
    const counts = ranks && verdict.listed !== false && !isExcluded;
    return Object.assign(runOf(event, key), {
      score: verdict?.score ?? null,
      tieBreak: verdict?.tieBreak ?? null,
      submittedPosition: position,
      pace: verdict?.pace ?? 'open',
      listed: counts && !sharedSeed,
      placed: competition ? counts && !verdict.unplaced : undefined,
    });
  }
}

/** By which the key of an event's player is found. */
function deedOf({ type, data, position }: LoggedEvent): Deed | undefined {
  if ('submission' in data) return data.submission;
  if (type === 'PlayerBanned' || type === 'PlayerUnbanned')
    return { position, player: data.player };
  if (type !== 'PlayerErased' || !data.positions?.length) return undefined;
  return { position: data.positions[0], player: '' };
}

function runOf({ stream, data }: OfRun, key: string): FeedRun {
  const { game, rulesVersion, mode, competition, round, at: submittedAt } = data.submission;
  const { playerKey, playerId } = playerWith(key);
  const runId = runIdOf(stream);
  return { runId, game, rulesVersion, mode, competition, round, playerKey, playerId, submittedAt };
}

export function roundOf(opened: RoundOpened['data']): OfRound {
  const { competition, round, game, rulesVersion, mode, opensAt, closesAt } = opened;
  return { competition, round, game, rulesVersion, mode, opensAt, closesAt };
}
