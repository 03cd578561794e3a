import type { DiskUsage, PruneAct, PrunedStretch } from './dto/disk.dto';
import type { HiddenNames, NameFilterState } from './dto/names.dto';

/** The name filter and the disk. */
export interface UpkeepRequests {
  'leaderboard.words': { body: null; reply: NameFilterState };
  'leaderboard.hidden-names': { body: { before?: number }; reply: HiddenNames };
  /** Those of the submissions, by position, whose place on a board keeps their input log. */
  'leaderboard.kept-logs': { body: { positions: number[]; keepTop: number }; reply: number[] };

  /** It goes on for a moment, and says how far it got. */
  'run-ticket.prune': { body: PruneAct & { actor: string }; reply: PrunedStretch };
  'run-ticket.disk': { body: null; reply: DiskUsage };
  /** Those of the runs whose input log is gone. */
  'run-ticket.pruned': { body: string[]; reply: string[] };
}
