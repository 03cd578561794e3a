import { ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { MAX_SEED, type Periods, type ScoreFormat } from '#games';
import { IsIntBetween, IsRulesVersion, Optional } from './fields';
import { Is, IsOpen, LIST, NULLABLE, OPTIONAL } from './output';

export class LiveLimits {
  @Is('integer', 'The longest stretch without a checkpoint.') gapMs!: number;
  @Is('integer', 'For all of a run’s pauses together.') pauseMs!: number;
}

class GamePeriods {
  @Is('string', 'An IANA name.') timeZone!: string;
  @Is('integer', 'The local hour at which a day begins. By default 0.', OPTIONAL)
  resetHour?: number;
  @ApiPropertyOptional({
    description: 'A day’s name or ISO number. By default Monday.',
    oneOf: [{ type: 'string' }, { type: 'integer' }],
  })
  weekStartsOn?: Periods['weekStartsOn'];
}

export class GameSummary {
  @Is('string') slug!: string;
  @Is('string') name!: string;
  @Is('string') genre!: string;
  @Is('string') description!: string;
  @Is('string') goal!: string;
  @Is('boolean', 'Tickets and boards need a `mode`, and each mode has its own boards.')
  hasModes!: boolean;
  @Is(
    'string',
    'Those that it ships with. `/api/games/{game}/modes` has the published ones too.',
    LIST,
  )
  modes!: string[];
  @ApiPropertyOptional({
    description:
      'How to print a score: `time` for milliseconds, or with its last digits after a point.',
    oneOf: [
      { type: 'string', enum: ['time'] },
      {
        type: 'object',
        required: ['decimals'],
        properties: { decimals: { type: 'integer' }, unit: { type: 'string' } },
      },
    ],
  })
  scoreFormat?: ScoreFormat;
  @Is(GamePeriods, 'Absent if its days begin at midnight in UTC.', OPTIONAL) periods?: GamePeriods;
  @Is('boolean', 'Only the studio’s server can open its tickets.') paramsRequired!: boolean;
  @Is('boolean', 'The lowest score ranks first.') lowerIsBetter!: boolean;
  @Is('boolean', 'Its runs can be live here, so checkpoints are worth sending.') live!: boolean;
  @Is(LiveLimits, 'What a live run must keep to.') liveLimits!: LiveLimits;
  @Is('string', 'Who may see a replay.', { enum: ['public', 'owner'] })
  replays!: 'public' | 'owner';
  @Is('integer', 'The version that tickets get by default.') rulesVersion!: number;
  @Is('integer', 'The oldest version that a ticket may ask for.') minRulesVersion!: number;
  @Is('string', 'Where to play it in a browser, if this server has a page for it.', NULLABLE)
  pageUrl!: string | null;
  @Is('string', 'The sandboxed frame in which a game with `draw` is played and watched.', NULLABLE)
  frameUrl!: string | null;
  @Is('string', 'The game’s own page for watching a run, if it has one.', NULLABLE)
  viewerUrl!: string | null;
  @Is('string', 'Null for a game without a step API.', NULLABLE) initUrl!: string | null;
  @Is('string', NULLABLE) actionUrl!: string | null;
  @Is('string', 'The game’s guide, in Markdown.') docsUrl!: string;
}

class AccountPolicy {
  @Is('boolean', 'New guest accounts can be made.') guests!: boolean;
  @Is('boolean', 'A ticket needs a player’s token.') required!: boolean;
}

export class GameList {
  @Is('string') service!: string;
  @Is('string') description!: string;
  @Is('string') howToPlay!: string;
  @Is('string') docs!: string;
  @Is(AccountPolicy) accounts!: AccountPolicy;
  @Is('integer') count!: number;
  @Is(GameSummary, LIST) games!: GameSummary[];
}

export class InitQuery {
  @Optional('Random when absent.', { example: 7 }) @IsIntBetween(0, MAX_SEED) seed?: number;
  @Optional('By default the current one.') @IsRulesVersion() rulesVersion?: number;
}

/** The game checks the state and the action. */
@ApiSchema({ name: 'Action' })
export class StepBody {
  @Is('string', 'From the last reply. Send this or `state`.', OPTIONAL) stateToken?: string;
  @IsOpen('From the last reply. Send this or `stateToken`.', OPTIONAL) state?: object;
  @IsOpen('One of the last reply’s `legalActions`.') action!: object;
}

class StepFields<Observation, Action> {
  @Is('boolean', 'False if the action was refused, which leaves the run as it was.') ok!: boolean;
  @Is('string', 'Why the action was refused.', OPTIONAL) reason?: string;
  @Is('string', 'The whole run, in short. It works on any gateway.') stateToken!: string;
  @IsOpen('What a player sees. The game’s guide explains each field.') observation!: Observation;
  @IsOpen('Whole actions, ready to send.', LIST) legalActions!: Action[];
  @Is('integer') score!: number;
  @Is('boolean') gameOver!: boolean;
}

/** A practice run after one action. */
export class Step<Observation = object, Action = object> extends StepFields<Observation, Action> {
  @IsOpen('Present if `state` was sent.', OPTIONAL) state?: object;
}

class Spec {
  @Is('string') goal!: string;
  @Is('string') scoring!: string;
  @Is('string', 'Enough to play from and to simulate ahead.') rules!: string;
  @IsOpen('The shapes that an action can have.') actionGrammar!: object;
}

export class FirstStep<Observation = object, Action = object> extends StepFields<
  Observation,
  Action
> {
  @IsOpen('The whole run, as plain JSON.') state!: object;
  @Is(Spec) spec!: Spec;
}
