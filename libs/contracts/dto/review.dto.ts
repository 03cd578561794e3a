import { IsString } from 'class-validator';
import { LIMITS } from '../limits';
import { IsCode, IsIntBetween, IsRound, Optional, PageSize } from './fields';
import { AdminRun } from './inspection.dto';
import { Is, LIST, NULLABLE, OPTIONAL } from './output';

const CAUSES = ['winner', 'top', 'flagged'] as const;

export class ReviewQuery {
  @Optional('Only this game’s runs.') @IsString() game?: string;
  @Optional('Only the entries of one of its rounds.') @IsCode(64) competition?: string;
  @Optional('That round. By default the last that has opened.') @IsRound() round?: number;
  @Optional('How many runs of the queue to pass over.', { default: 0 })
  @IsIntBetween(0, 2 ** 31 - 1)
  offset?: number;
  @PageSize('Runs to give.', LIMITS.listItems) limit?: number;
}

/** Many dropped tickets suggest a player who shops for seeds. */
export class TicketCount {
  @Is('integer', `By this account, for this game, among its last ${LIMITS.countedTickets} tickets.`)
  opened!: number;
  @Is('integer', 'Those of them that it never finished.') dropped!: number;
}

export class ReviewRun extends AdminRun {
  @Is('string', 'Why it matters.', { enum: CAUSES }, LIST) why!: (typeof CAUSES)[number][];
  @Is('integer', 'On the board where it matters.', NULLABLE) rank!: number | null;
  @Is('string', 'Present for an entry in a competition, as is `round`.', OPTIONAL)
  competition?: string;
  @Is('integer', OPTIONAL) round?: number;
  @Is(TicketCount, 'Null for an anonymous player, whose tickets have no name.', NULLABLE)
  tickets!: TicketCount | null;
  @Is('boolean', 'Present if its input log has been pruned, so that it has no replay.', OPTIONAL)
  logPruned?: true;
}

export class RoundLeader extends AdminRun {
  @Is('boolean', 'A moderator has reviewed it.') approved!: boolean;
}

export class ReviewQueue {
  @Is(ReviewRun, 'Provisional winners, then top runs, then flagged ones.', LIST) runs!: ReviewRun[];
  @Is('integer', 'All that wait for a review.') total!: number;
  @Is(RoundLeader, 'With `competition`: the round’s top three, reviewed or not.', LIST, OPTIONAL)
  podium?: RoundLeader[];
}
