import { ArrayMaxSize, ArrayNotEmpty, IsArray, IsIn, IsString, Length } from 'class-validator';
import { NAME_LIMITS } from '../limits';
import { ToStorableText } from './conversions';
import { IsPosition, Optional, Required } from './fields';
import { OptionalGrounds } from './moderation.dto';
import { Is, LIST, NULLABLE } from './output';

const LISTS = ['allowed', 'refused', 'neither'] as const;

export class WordLists {
  @Is('string', 'Nothing inside one of these counts against a name.', LIST) allowed!: string[];
  @Is('string', 'Refused anywhere in a name, beside the built-in words.', LIST) refused!: string[];
}

export class NameFilterState extends WordLists {
  @Is('boolean', 'False under `NAME_FILTER=off`.') enabled!: boolean;
}

export class WordsAct extends OptionalGrounds {
  @Required('Case and accents do not count.', { example: ['griefer'] })
  @IsArray()
  @ArrayNotEmpty()
  @ArrayMaxSize(NAME_LIMITS.words)
  @ToStorableText
  @IsString({ each: true })
  @Length(1, NAME_LIMITS.wordLength, { each: true })
  words!: readonly string[];
  @Required('The list that they move to.') @IsIn(LISTS) list!: (typeof LISTS)[number];
}

export class HiddenNamesQuery {
  @Optional('The `nextBefore` of the last page.') @IsPosition() before?: number;
}

export class HiddenName {
  @Is('string') name!: string;
  @Is('string', 'Null for an anonymous player.', NULLABLE) playerId!: string | null;
  @Is('string', 'What the public sees.') shownAs!: string;
}

export class HiddenNames {
  @Is(HiddenName, 'By their latest run, newest first. A later page may repeat one.', LIST)
  players!: HiddenName[];
  @Is('integer', 'Null on the last page. An earlier one may be empty.', NULLABLE)
  nextBefore!: number | null;
}
