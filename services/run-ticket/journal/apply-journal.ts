import { accountKey, ERASURE_LIMITS, runStream } from '#contracts';
import { accountStream, erasureDecider, tokenDecider, type Decider } from '#domain';
import {
  BatchedLog,
  CommandHandler,
  EventStore,
  FirstAnswers,
  LogReader,
  type Handling,
} from '#event-store';
import { cutIntoBatches, type Bus } from '#messaging';
import { QueryDatabase } from '#postgres';
import { Throttle, type Log, type Settings } from '#runtime';
import { KeyedHash } from '../log/keyed-hash';
import { Tables } from '../log/tables';
import { partOfPlayer, runsAlone, wholePlayer } from '../queries/erasure-targets';
import { PlayerRuns } from '../queries/player-runs';
import type { Entry } from './journal-file';

const REASON = 'Erased again after a restore';
const ACTOR = 'replayboard';
/** How the ids start that `migrate` gave to format 1's events. A journal may know one by position alone. */
const FORMAT_1_ID = '00000000-0000-8000-8000-';

/** How many of a journal's acts a database lacked. */
export interface Applied {
  erasures: number;
  tokens: number;
}

/** Does again, in a restored database, those acts that it lacks. It needs no service, and is safe to repeat. */
export async function applyJournal(
  entries: Entry[],
  settings: Settings,
  log: Log,
): Promise<Applied> {
  const database = new QueryDatabase(settings, log, { name: 'apply-journal' } as Bus);
  try {
    const acts = new Acts(database, settings, log);
    const applied = { erasures: 0, tokens: 0 };
    // Replicas that share a file do not write in order.
    for (const entry of entries.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at))) {
      if (entry.act === 'token') applied.tokens += Number(await acts.replaceToken(entry));
      else applied.erasures += Number(await acts.erase(entry));
    }
    return applied;
  } finally {
    await database.onApplicationShutdown();
  }
}

/** Each says whether it changed anything. Its events bear the time of the act that they repeat. */
class Acts {
  private readonly reader: LogReader;
  private readonly runs: PlayerRuns;
  private readonly keyedHash: KeyedHash;
  private readonly handler: CommandHandler;

  constructor(database: QueryDatabase, settings: Settings, log: Log) {
    this.reader = new LogReader(database);
    const tables = new Tables(database);
    this.runs = new PlayerRuns(tables);
    this.keyedHash = new KeyedHash(tables, settings);
    const store = new EventStore(new BatchedLog(database, log), new Throttle());
    this.handler = new CommandHandler(store, new FirstAnswers(database), this.reader);
  }

  async replaceToken({ playerId, tokenHash, at }: Entry): Promise<boolean> {
    if (!playerId || !tokenHash) return false;
    const streams = (): string[] => [accountStream(playerId)];
    return this.handle(tokenDecider, { streams, command: () => ({ playerId, tokenHash, at }) }, at);
  }

  async erase(entry: Entry): Promise<boolean> {
    const { runIds, at } = entry;
    if (runIds) return this.eraseRuns(runIds.map(runStream), at);
    const player = await this.playerOf(entry);
    if (!player) return false;

    // Only a server that was restored without the journal can hold runs from both before and after.
    const runs = await this.runs.oldest(player);
    const earlier = runs.filter((run) => run.at <= new Date(at));
    if (earlier.length < runs.length)
      return this.eraseRuns(
        earlier.map(({ stream }) => stream),
        at,
      );

    const { wholeRuns, partRuns } = ERASURE_LIMITS;
    for (let left = runs.length; left > wholeRuns; left -= partRuns) {
      await this.handle(erasureDecider, await partOfPlayer(this.runs, player), at);
    }
    const erase = { player, reason: REASON, hash: await this.keyedHash.load() };
    return this.handle(erasureDecider, await wholePlayer(this.runs, erase), at, ACTOR);
  }

  /** Undefined for an anonymous player who came after the backup, or is erased in it. */
  private async playerOf({ playerId, first }: Entry): Promise<string | undefined> {
    if (playerId) return accountKey(playerId);
    if (!first) return undefined;
    const [event] = await this.reader.after(first.position - 1, 1);
    // Since a restore, another event may have had that position.
    if (!event || event.erased || !event.id.startsWith(first.id ?? FORMAT_1_ID)) return undefined;
    return (event.data as { player?: string }).player;
  }

  private async eraseRuns(streams: string[], at: string): Promise<boolean> {
    let changed = false;
    for (const part of cutIntoBatches(streams, { maxItems: ERASURE_LIMITS.partRuns })) {
      if (await this.handle(erasureDecider, runsAlone(part, REASON), at, ACTOR)) changed = true;
    }
    return changed;
  }

  private async handle<State, Command>(
    decider: Decider<State, Command>,
    target: Pick<Handling<State, Command>, 'streams' | 'find' | 'command'>,
    at: string,
    actor?: string,
  ): Promise<boolean> {
    const handling = { ...target, metadata: { actor }, now: Date.parse(at) };
    const answer = await this.handler.handle(decider, handling);
    // An account that was made after the backup is not found.
    if (!answer.ok && answer.code !== 'not_found') throw new Error(answer.reason);
    return answer.ok && answer.value.events.length > 0;
  }
}
