import { ApiProperty } from '@nestjs/swagger';
import { Allow, IsBoolean, IsString, Matches, MaxLength } from 'class-validator';
import { GAME_LIMITS, LIMITS } from '../limits';
import { FromText, ToBoolean, ToText } from './conversions';
import { IsCode, mustBe, Optional, PageSize, TEXT_OR_NUMBER } from './fields';
import { ANY_JSON, Is, LIST, NEXT_CURSOR, OPTIONAL } from './output';

const { modeDataBytes, modeLength } = GAME_LIMITS;

export class NewMode {
  @Optional('What players see. By default the one that it has, or else the mode itself.')
  @FromText((text) => text.trim() || undefined)
  @ToText
  @IsString(TEXT_OR_NUMBER)
  @MaxLength(modeLength)
  @Matches(/^[^\p{Cc}\p{Cs}]*$/u, mustBe('one line of printable text'))
  name?: string;
  @ApiProperty({
    description: `Any JSON of up to ${modeDataBytes / 1024} KiB. The rules get it as \`play.modeData\`.`,
    ...ANY_JSON,
    ...OPTIONAL,
  })
  @Allow()
  data?: unknown;
}

export class ModeQuery {
  @Optional('Only those whose mode or name holds this text.')
  @IsString()
  @MaxLength(modeLength)
  @Matches(/^[^\0]*$/, mustBe('printable text'))
  q?: string;
  @Optional('Just this one, retired or not, with the name that it has now. It overrules the rest.')
  @IsString()
  mode?: string;
  @Optional('Lists the retired ones instead.', { default: false })
  @ToBoolean
  @IsBoolean()
  retired?: boolean;
  @PageSize('How many modes.', LIMITS.topRows) limit?: number;
  @Optional('A `nextCursor` of the same list.') @IsCode() cursor?: string;
}

export class ModeSummary {
  @Is('string') mode!: string;
  @Is('string') name!: string;
  @Is('boolean', 'It gets no new tickets. Its boards and replays stay.') retired!: boolean;
}

export class ModeList {
  @Is(
    ModeSummary,
    'Those that the game ships with, then the published ones, the latest last.',
    LIST,
  )
  modes!: ModeSummary[];
  @Is('string', NEXT_CURSOR) nextCursor!: string | null;
}

export class Mode<Data = unknown> {
  @Is('string') game!: string;
  @Is('string') mode!: string;
  @Is('string', 'A cached copy may have an older one.') name!: string;
  @ApiProperty({ description: 'As it was published. It never changes.', ...ANY_JSON, ...OPTIONAL })
  data?: Data;
}
