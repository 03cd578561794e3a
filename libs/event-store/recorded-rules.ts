import { breachOfRecord, type RecordedRules } from '#domain';
import type { Game } from '#games';
import type { Database } from '#postgres';
import { SettingError, type Lifecycle } from '#runtime';

const RECORDED = { name: 'recorded-rules', text: 'TABLE run_ticket.recorded_rules' };

/** Refuses the start of a service that would rank one of these games the other way round, or without an old version. */
export async function assertRecordedRules(
  games: readonly Game[],
  database: Database,
  lifecycle: Lifecycle,
): Promise<void> {
  const recorded = await lifecycle.retryUntilDone('reading the recorded rules', () =>
    database.query<RecordedRules>(RECORDED),
  );
  const change = games.map((game) => breachOfRecord(game, recorded)).find(Boolean);
  if (change) throw new SettingError(change);
}
