/** The `data` of each public event. The feed has ids and scores; only a webhook has anyone's text. */
import { PACES, type Pace } from '../pace';
import type { FeedType, WebhookType } from '../public-events';
import {
  COPIED_FROM,
  Is,
  IsOpen,
  LIST,
  MODE,
  NULLABLE,
  OPTIONAL,
  PLAYER,
  TIME,
  UUID,
} from './output';

export const PLAYER_KEY =
  'Opaque, and the same for all that one player does. An account’s is its id. A name that is used again after an erasure gets another.';
export const TIE_BREAK = 'Of two equal scores, the one with the higher tie-break leads.';
export const SUBMITTED = 'Of the run’s submission, in the log. The lower one wins the last tie.';
const NO_SCORE = ['Null if it has none.', NULLABLE];
const RESULT = ['The game’s own numbers.', { additionalProperties: { type: 'number' } }] as const;
const ERASED_RUNS = 'At most 1,000. A player with more is erased in parts, and each is an event.';
const DIGEST = 'The hex SHA-256 of one line `<run id> <score>\\n` for every row, best first.';
const SEEDS = { enum: ['shared', 'per-run'] };

class OfCourse {
  @Is('string') game!: string;
  @Is('integer') rulesVersion!: number;
  @Is('string', MODE) mode?: string;
}

class OfRun extends OfCourse {
  @Is('string', UUID) runId!: string;
  @Is('string', PLAYER) playerId!: string | null;
  @Is('string', TIME) submittedAt!: string;
  @Is('string', 'Present for an entry in a competition, as is `round`.', OPTIONAL)
  competition?: string;
  @Is('integer', OPTIONAL) round?: number;
}

export class OfRound extends OfCourse {
  @Is('string') competition!: string;
  @Is('integer') round!: number;
  @Is('string', TIME) opensAt!: string;
  @Is('string', TIME) closesAt!: string;
}

// The feed

export class FeedPlayer {
  @Is('string', PLAYER_KEY) playerKey!: string;
  @Is('string', PLAYER) playerId!: string | null;
}

export class FeedErasure {
  @Is(
    'string',
    'Null if only `runIds` were erased, as nameless runs are, and all parts but the last.',
    NULLABLE,
  )
  playerKey!: string | null;
  @Is('string', PLAYER) playerId!: string | null;
  @Is('string', ERASED_RUNS, LIST) runIds!: string[];
}

export class FeedRun extends OfRun {
  @Is('string', PLAYER_KEY) playerKey!: string;
}

export class FeedFlag extends FeedRun {
  @Is('string', LIST) flags!: string[];
  @Is('string', COPIED_FROM) copiedFrom?: string;
}

/** With the score and the tie-break, all that a run's rank depends on, as the event leaves it. */
class FeedPlace extends FeedRun {
  @Is('integer', SUBMITTED) submittedPosition!: number;
  @Is('string', { enum: PACES }) pace!: Pace;
  @Is('boolean', 'It is on its game’s boards, bans and disqualifications considered.')
  listed!: boolean;
  @Is('boolean', 'For an entry: the same for its round’s board.', OPTIONAL) placed?: boolean;
}

export class FeedStanding extends FeedPlace {
  @Is('integer', ...NO_SCORE) score!: number | null;
  @Is('integer', TIE_BREAK, NULLABLE) tieBreak!: number | null;
}

export class FeedVerdict extends FeedPlace {
  @Is('integer') score!: number;
  @Is('integer', TIE_BREAK) tieBreak!: number;
  @Is('integer') durationMs!: number;
  @IsOpen(...RESULT) result!: Record<string, number>;
  @Is('string', LIST) flags!: string[];
}

export class FeedRescoring extends FeedStanding {
  @Is('integer', 'Null if it had none.', NULLABLE) previousScore!: number | null;
}

export class FeedOpening extends OfRound {
  @Is('string', 'Whether everyone gets the same seed.', SEEDS) seed!: 'shared' | 'per-run';
  @Is('string', OPTIONAL) seedCommitment?: string;
}

export class FeedWinner extends FeedPlayer {
  @Is('integer') rank!: number;
  @Is('string', UUID) runId!: string;
  @Is('integer') score!: number;
}

export class FeedStandings extends OfRound {
  @Is('integer', 'Players on the board.') total!: number;
  @Is('string', DIGEST) digest!: string;
  @Is(FeedWinner, 'The first ten.', LIST) top!: FeedWinner[];
}

export const FEED_DATA = {
  'run.verified': FeedVerdict,
  'run.flagged': FeedFlag,
  'run.rescored': FeedRescoring,
  'run.disqualified': FeedStanding,
  'run.reinstated': FeedStanding,
  'competition.opened': FeedOpening,
  'competition.final': FeedStandings,
  'competition.amended': FeedStandings,
  'player.banned': FeedPlayer,
  'player.unbanned': FeedPlayer,
  'player.renamed': FeedPlayer,
  'player.erased': FeedErasure,
} satisfies Record<FeedType, unknown>;
export type FeedData = { [Type in FeedType]: InstanceType<(typeof FEED_DATA)[Type]> };

// Webhooks

const NAME = 'An account’s name as it is when the message is sent.';
const TITLE = 'The competition’s title.';

export class AnnouncedPlayer {
  @Is('string', NAME) name!: string;
  @Is('string', PLAYER) playerId!: string | null;
}

export class AnnouncedBan extends AnnouncedPlayer {
  @Is('string') reason!: string;
  @Is('string', OPTIONAL) actor?: string;
}

export class AnnouncedErasure {
  @Is('string', PLAYER) playerId!: string | null;
  @Is('string', ERASED_RUNS, LIST) runIds!: string[];
}

export class AnnouncedRun extends OfRun {
  @Is('string', NAME) name!: string;
}

export class AnnouncedFlag extends AnnouncedRun {
  @Is('string', LIST) flags!: string[];
  @Is('string', COPIED_FROM) copiedFrom?: string;
}

export class AnnouncedRuling extends AnnouncedRun {
  @Is('string') reason!: string;
  @Is('string', OPTIONAL) actor?: string;
}

export class AnnouncedVerdict extends AnnouncedRun {
  @Is('integer') score!: number;
  @Is('integer') durationMs!: number;
  @IsOpen(...RESULT) result!: Record<string, number>;
  @Is('string', LIST) flags!: string[];
  @Is('string', { enum: PACES }) pace!: Pace;
}

export class AnnouncedRescoring extends AnnouncedRun {
  @Is('integer', ...NO_SCORE) score!: number | null;
  @Is('integer', 'Null if it had none.', NULLABLE) previousScore!: number | null;
}

/** A run that a message mentions in passing. */
export class MentionedRun {
  @Is('string', UUID) runId!: string;
  @Is('integer') score!: number;
  @Is('string', 'Null once its player has been erased.', NULLABLE) name!: string | null;
  @Is('string', PLAYER) playerId!: string | null;
}

export class AnnouncedRecord extends AnnouncedVerdict {
  @Is(MentionedRun, 'The run that had first place.') previous!: MentionedRun;
}

export class AnnouncedOpening extends FeedOpening {
  @Is('string', TITLE) name!: string;
}

export class AnnouncedWinner extends MentionedRun {
  @Is('integer') rank!: number;
}

export class AnnouncedStandings extends OfRound {
  @Is('string', TITLE) name!: string;
  @Is('integer', 'Players on the board.') total!: number;
  @Is('string', DIGEST) digest!: string;
  @Is(AnnouncedWinner, 'The first ten.', LIST) top!: AnnouncedWinner[];
}

export class AnnouncedTest {
  @Is('string', UUID) webhookId!: string;
}

export const WEBHOOK_DATA = {
  'run.verified': AnnouncedVerdict,
  'run.flagged': AnnouncedFlag,
  'run.rescored': AnnouncedRescoring,
  'run.disqualified': AnnouncedRuling,
  'run.reinstated': AnnouncedRuling,
  'record.broken': AnnouncedRecord,
  'competition.opened': AnnouncedOpening,
  'competition.final': AnnouncedStandings,
  'competition.amended': AnnouncedStandings,
  'player.banned': AnnouncedBan,
  'player.unbanned': AnnouncedBan,
  'player.renamed': AnnouncedPlayer,
  'player.erased': AnnouncedErasure,
  'webhook.test': AnnouncedTest,
} satisfies Record<WebhookType, unknown>;
export type WebhookData = { [Type in WebhookType]: InstanceType<(typeof WEBHOOK_DATA)[Type]> };
