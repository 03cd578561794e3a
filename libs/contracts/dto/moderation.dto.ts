import { ApiSchema } from '@nestjs/swagger';
import { Type } from 'class-transformer';
import {
  ArrayMaxSize,
  IsArray,
  IsBoolean,
  IsIn,
  IsObject,
  IsString,
  IsUUID,
  Length,
  ValidateNested,
} from 'class-validator';
import { LIMITS } from '../limits';
import { DEFAULT_ACTOR } from '../vocabulary';
import { ToBoolean, ToLowerCase, ToStorableText } from './conversions';
import { IsPlayerId, IsSubject, Optional, Required } from './fields';
import { RunCriteria } from './inspection.dto';
import { Is, LIST, NULLABLE, OPTIONAL, UUID } from './output';

const REASON = 'Why, for the log.';
const DRY_RUN = 'Only count what the act would touch.';

export class Signed {
  @Optional('Who is acting, for the log. A named admin’s own name overrules it.', {
    default: DEFAULT_ACTOR,
  })
  @ToStorableText
  @IsString()
  @Length(1, LIMITS.actorLength)
  actor?: string;
}

@ApiSchema({ name: 'Reverify' })
export class OptionalGrounds extends Signed {
  @Optional(REASON, { example: 'Played by a script' })
  @ToStorableText
  @IsString()
  @Length(1, LIMITS.reasonLength)
  reason?: string;
}

/** Why a moderator acts and, for the record, who they are. */
@ApiSchema({ name: 'Justification' })
export class Grounds extends Signed {
  @Required(REASON, { example: 'Played by a script' })
  @ToStorableText
  @IsString()
  @Length(1, LIMITS.reasonLength)
  reason!: string;
}

/** An act on an account, chosen by exactly one of the two fields. */
export class AccountAct extends Grounds {
  @Optional('An account.') @IsPlayerId() playerId?: string;
  @Optional('An account, by the `sub` of a studio’s JWT.') @IsSubject() subject?: string;
}

/** An act on an account or an anonymous player, chosen by exactly one field. */
export class PlayerAct extends AccountAct {
  @Optional('An anonymous player, in any spelling.', { example: 'Ann' }) @IsString() name?: string;
}

@ApiSchema({ name: 'Ban' })
export class BanAct extends PlayerAct {
  @Optional(DRY_RUN, { default: false }) @ToBoolean @IsBoolean() dryRun?: boolean;
}

export class EraseAct extends BanAct {
  @Optional('The player of this run or, if it has no name, this run alone.')
  @ToLowerCase
  @IsUUID('loose')
  runId?: string;
}

export class BulkAct extends Grounds {
  @Required('The runs, or their players.') @IsIn(['disqualify', 'ban']) action!:
    'disqualify' | 'ban';
  @Optional('Every match of this search. Send this or `runIds`.')
  @IsObject()
  @ValidateNested()
  @Type(() => RunCriteria)
  search?: RunCriteria;
  @Optional('These runs.')
  @IsArray()
  @ArrayMaxSize(LIMITS.bulkItems)
  @ToLowerCase
  @IsUUID('loose', { each: true })
  runIds?: readonly string[];
  @Optional('Leaves these runs out.')
  @IsArray()
  @ArrayMaxSize(LIMITS.bulkItems)
  @ToLowerCase
  @IsUUID('loose', { each: true })
  exceptRunIds?: readonly string[];
  @Optional(DRY_RUN, { default: false }) @ToBoolean @IsBoolean() dryRun?: boolean;
}

export class ModerationReceipt {
  @Is(
    'boolean',
    'False if things already stood that way. A ban or disqualification counts all the same.',
  )
  changed!: boolean;
  @Is('integer', 'The log position from which the effect holds.') position!: number;
  @Is('boolean', 'Whether the boards show it yet. The status is 200 if so, and 202 if not.')
  applied!: boolean;
}

export class BanReceipt extends ModerationReceipt {
  @Is('integer', 'The player’s runs.') runs!: number;
}

export class ErasureReceipt extends ModerationReceipt {
  @Is('integer', 'Runs that it takes.') runs!: number;
}

export class ReverificationReceipt extends ModerationReceipt {
  @Is('string', 'The engine failed, with this error. Any score that the run had stands.', OPTIONAL)
  error?: string;
}

export class BulkReceipt extends ModerationReceipt {
  @Is('string', 'For undoing it. Null if nothing was recorded.', UUID, NULLABLE) id!: string | null;
  @Is('integer', 'Runs that it touches.') runs!: number;
  @Is('integer', 'Their players.') players!: number;
  @Is('integer', 'Matches that a ban left out, since they have no name.', OPTIONAL)
  namelessRuns?: number;
}

/** Players, chosen by exactly one field. */
export class PlayerSearch {
  @Optional('The anonymous player of this name, and the accounts that have it in theirs.')
  @IsString()
  name?: string;
  @Optional('An account.') @IsPlayerId() playerId?: string;
  @Optional('An account, by the `sub` of a studio’s JWT.') @IsSubject() subject?: string;
}

export class FoundPlayer {
  @Is('string') name!: string;
  @Is('string', 'Null for the anonymous player, who need not have played.', NULLABLE)
  playerId!: string | null;
  @Is('integer', 'Submitted runs, of any status.') runs!: number;
  @Is('boolean') banned!: boolean;
  @Is('string', 'Present for an account that is in one.', OPTIONAL) team?: string;
}

export class FoundPlayers {
  @Is(FoundPlayer, `The anonymous one, then the ${LIMITS.listItems} closest accounts.`, LIST)
  players!: FoundPlayer[];
}

export class SubjectList {
  @Required('Each a JWT’s `sub`.')
  @IsArray()
  @ArrayMaxSize(LIMITS.resolvedSubjects)
  @IsSubject({ each: true })
  subjects!: readonly string[];
}

class ResolvedSubject {
  @Is('string') subject!: string;
  @Is('string', 'Null for one who has never signed in.', NULLABLE) playerId!: string | null;
}

export class ResolvedSubjects {
  @Is(ResolvedSubject, 'In the order asked.', LIST) players!: ResolvedSubject[];
}

/** The body of a route that takes none. Any field in it is refused by name. */
export class NoFields {}
