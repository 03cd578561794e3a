import { InvalidArgumentError, Option, type Command } from 'commander';
import { LIMITS, PACES, PERS, WINDOWS } from '#contracts';
import { commaSeparated, SettingError, whole } from '../../libs/runtime/setting-values';

export function wholeFrom(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    try {
      return whole(min, max)(text.trim());
    } catch (error) {
      if (!(error instanceof SettingError)) throw error;
      const range = max === Number.MAX_SAFE_INTEGER ? `${min} up` : `${min} to ${max}`;
      throw new InvalidArgumentError(`It must be a whole number from ${range}.`);
    }
  };
}

export const paceOption = (): Option =>
  new Option('--pace <pace>', 'live keeps to runs that were played in real time').choices(PACES);

/** The argument and options that pick a board. */
export function withBoardChoice(command: Command): Command {
  return command
    .argument('[game]', 'which game (default: surge)')
    .option('--mode <mode>', 'which mode, for a game that has them')
    .addOption(new Option('--per <what>', "every run, or each player's best").choices(PERS))
    .addOption(new Option('--window <window>', 'the span of time').choices(WINDOWS))
    .option('--period <period>', 'such as 2026-12-25, 2026-W52 or 2026-12 (default: the current)')
    .option('--rules-version <n>', '(default: the current)', wholeFrom(1))
    .option('--country <code>', 'only players from this country, such as SE')
    .option('--players <ids>', 'only these accounts, with commas between them', commaSeparated)
    .option('--team <team>', 'only runs that were submitted for this team')
    .addOption(paceOption())
    .option('--board <slug>', "a summed board, in place of a game's")
    .option('--competition <slug>', "a competition's board, in place of a game's")
    .option('--round <n>', 'its round (default: the last that opened)', wholeFrom(1));
}

/** The options of a history that is shown newest first. */
export function withPaging(command: Command): Command {
  return command
    .option('--before <position>', 'start before this position', wholeFrom(1))
    .option('--limit <n>', 'how many at most', wholeFrom(1, LIMITS.pageRows));
}
