import { LIMITS } from '../limits';
import { PACES, type Pace } from '../pace';
import { DEFAULT_GAME, PERS, WINDOWS, type BoardWindow, type Per } from '../vocabulary';
import {
  Code,
  Count,
  Country,
  Id,
  Ids,
  OneOf,
  PLAYER_ID,
  Round,
  RulesVersion,
  Text,
} from './input';

const NAME = { description: 'An anonymous player’s name, in any spelling.', example: 'Ann' };
const ACCOUNT = { description: 'An account, instead of `name`.' };
const PACE = {
  description: '`live` ranks only runs that were played in real time.',
  default: 'open',
};

/** Which runs are ranked. Every board route takes these, so a new filter is one more field here. */
export class BoardFilter {
  @Text({ description: 'Whose board.', default: DEFAULT_GAME }) game?: string;
  @Text({ description: 'Required for a game with modes: each has its own boards.' }) mode?: string;
  @OneOf(WINDOWS, { description: 'Days, ISO weeks and months are in UTC.', default: 'all' })
  window?: BoardWindow;
  @Code(16, {
    description: 'Such as `2026-12-25`, `2026-W52` or `2026-12`. By default the current one.',
  })
  period?: string;
  @RulesVersion('By default the current one.') rulesVersion?: number;
  @Country({ description: 'Only the accounts of this country, ranked among themselves.' })
  country?: string;
  @OneOf(PACES, PACE) pace?: Pace;
  @Text({ description: 'A competition’s board instead: each player’s best entry in one round.' })
  competition?: string;
  @Round('With `competition`. By default the last that opened.') round?: number;
}

export class ExportQuery extends BoardFilter {
  @OneOf(PERS, { description: 'Every run, or each player’s best.', default: 'run' }) per?: Per;
  @Ids(PLAYER_ID, LIMITS.friends, {
    description: 'Only these accounts, ranked among themselves. It implies `per=player`.',
  })
  players?: readonly string[];
}

export class StreamQuery extends ExportQuery {}

export class ScoresQuery extends ExportQuery {
  @Count(LIMITS.pageRows, { description: 'Rows on the page.', default: LIMITS.topRows })
  limit?: number;
  @Code(256, { description: 'A `nextCursor` or `prevCursor` of the same board.' }) cursor?: string;
}

export class NeighboursQuery extends BoardFilter {
  @Text(NAME) name?: string;
  @Id(PLAYER_ID, ACCOUNT) playerId?: string;
  @Count(LIMITS.pageRows, { description: 'Rows to give.', default: LIMITS.aroundRows })
  size?: number;
}

export class PlayerQuery {
  @Text(NAME) name?: string;
  @Id(PLAYER_ID, ACCOUNT) playerId?: string;
  @Text({ description: 'Only this game.' }) game?: string;
  @Text({ description: 'Without one, a game with modes has null placings.' }) mode?: string;
  @RulesVersion('By default each game’s current one.') rulesVersion?: number;
  @OneOf(PACES, PACE) pace?: Pace;
}
