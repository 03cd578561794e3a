import type { Cast } from './cast';
import type { Player, Sent } from './ledger';
import { rowIn, type Visitor } from './visitor';

/** A refused name is hidden at once and until it is allowed, and a prune leaves its player's best log alone. */
export async function tellUpkeep(
  visitor: Visitor,
  cast: Cast,
  playListed: (player: Player) => Promise<Sent>,
): Promise<void> {
  const { ledger } = visitor;
  const player = { name: cast.newText('rude') };
  const runs = [await playListed(player)];
  const expectShown = async (isShown: boolean): Promise<void> => {
    const { name } = rowIn(await visitor.insist(visitor.lookingUp(runs[0])))!;
    ledger.expect((name === player.name) === isShown, 'stale', `${player.name} shown as ${name}`);
  };
  const listing = (list: string) => cast.act('names/words', { words: [player.name], list });
  const { body: refusal } = await visitor.insist(listing('refused'));
  await expectShown(false);
  await visitor.insist(cast.act('names/allow', player));
  await expectShown(true);
  await visitor.insist(listing('neither'));

  // Two in one mode, after the position from which it prunes.
  runs.length = 0;
  while (new Set(runs.map(({ mode }) => mode)).size === runs.length)
    runs.push(await playListed(player));
  for (let after = refusal.position; after !== null;) {
    const act = { olderThanDays: 0, keepTop: 0, after };
    after = (await visitor.insist(cast.adminCall('prune', act))).body.nextAfter;
  }
  for (const run of runs) {
    const isBest = rowIn(await visitor.insist(visitor.lookingUp(run)))!.id === run.runId;
    const path = `/api/runs/${run.runId}/replay`;
    await visitor.insist({ what: 'replay', path, expected: [isBest ? 200 : 410] });
  }
}
