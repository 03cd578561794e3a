import type * as api from '#contracts';
import { MAX_SEED } from '#games';
import { Whole } from '../http/input';
import { Is, IsOpen, LIST, NULLABLE, OPTIONAL } from '../http/output';

export class InitQueryDto {
  @Whole(0, MAX_SEED, { description: 'Random when absent.', example: 7 }) seed?: number;
  @Whole(1, 1_000_000, { description: 'By default the current one.' }) rulesVersion?: number;
}

/** For the document only; see `nextStep`. */
export class ActionDto {
  @Is('string', 'From the last reply. Send this or `state`.', OPTIONAL) stateToken?: string;
  @IsOpen('From the last reply. Send this or `stateToken`.', OPTIONAL) state?: object;
  @IsOpen('One of the last reply’s `legalActions`.') action!: object;
}

class GameSummaryDto implements api.GameSummary {
  @Is('string') slug!: string;
  @Is('string') name!: string;
  @Is('string') genre!: string;
  @Is('string') description!: string;
  @Is('string') goal!: string;
  @Is('string', 'Null for a game without a step API.', NULLABLE) initUrl!: string | null;
  @Is('string', NULLABLE) actionUrl!: string | null;
  @Is('string', 'The game’s guide, in Markdown.') docsUrl!: string;
}

export class GameListDto implements api.GameList {
  @Is('string') service!: string;
  @Is('string') description!: string;
  @Is('string') howToPlay!: string;
  @Is('string') docs!: string;
  @Is('integer') count!: number;
  @Is(GameSummaryDto, LIST) games!: GameSummaryDto[];
}

class StepViewDto implements Omit<api.Step, 'state' | 'reason'> {
  @Is('boolean', 'False if the action was refused, which leaves the run as it was.') ok!: boolean;
  @Is('string', 'The whole run, in short. It works on any gateway.') stateToken!: string;
  @IsOpen('What a player sees. The game’s guide explains each field.') observation!: object;
  @IsOpen('Whole actions, ready to send.', LIST) legalActions!: object[];
  @Is('integer') score!: number;
  @Is('boolean') gameOver!: boolean;
}

export class StepDto extends StepViewDto implements api.Step {
  @Is('string', 'Why the action was refused.', OPTIONAL) reason?: string;
  @IsOpen('Present if `state` was sent.', OPTIONAL) state?: object;
}

class SpecDto {
  @Is('string') goal!: string;
  @Is('string') scoring!: string;
  @Is('string', 'Enough to play from and to simulate ahead.') rules!: string;
  @IsOpen('The shapes that an action can have.') actionGrammar!: object;
}

export class FirstStepDto extends StepViewDto implements api.FirstStep {
  @IsOpen('The whole run, as plain JSON.') state!: object;
  @Is(SpecDto) spec!: SpecDto;
}
