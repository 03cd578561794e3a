import { GAME_LIMITS } from '#contracts';
import { quote } from '#games';

/** What a row has already, on a board, in a list of runs or in an export. */
const ROW_MEMBERS = new Set([
  ...['id', 'runId', 'rank', 'globalRank', 'score', 'durationMs', 'createdAt', 'flags', 'status'],
  ...['name', 'playerId', 'country', 'game', 'mode', 'rulesVersion', 'desync'],
]);

const FIELD_NAME = new RegExp(`^[A-Za-z][\\w-]{0,${GAME_LIMITS.fieldNameLength - 1}}$`);

/** Why these cannot be the fields of an outcome's `row` or `result`, if they cannot. */
export function faultInFieldNames(part: 'row' | 'result', names: string[]): string | undefined {
  const { outcomeFields, fieldNameLength } = GAME_LIMITS;
  if (names.length > outcomeFields) return `a ${part} may have at most ${outcomeFields} fields`;
  for (const name of names) {
    if (!FIELD_NAME.test(name)) {
      return `the ${part} field ${quote(name)} must be a letter followed by letters, digits, _ or -, ${fieldNameLength} at most`;
    }
    if (part === 'row' && ROW_MEMBERS.has(name)) {
      return `the row field ${quote(name)} takes a name that every row has already`;
    }
  }
  return undefined;
}
