import { Injectable } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import {
  accept,
  DEFAULT_GAME,
  noSuchMode,
  refuse,
  runStream,
  type Answer,
  type DatedTicket,
  type FoundMode,
  type Opening,
  type Refusal,
} from '#contracts';
import {
  accountStream,
  datedTicket,
  DEAD_TOKEN,
  entryDecider,
  courseOfEntry,
  NO_SUCH_ACCOUNT,
  NO_SUCH_RUN,
  runDecider,
  streamsOfEntry,
  vouchedFor,
  type Decider,
  type Player,
  type Run,
} from '#domain';
import { CommandHandler, type Handled } from '#event-store';
import type { Game } from '#games';
import { Clock, Seeds, Settings } from '#runtime';
import { Backlog } from '../delivery/backlog';
import { KeyedHash } from '../log/keyed-hash';
import { Modes } from '../queries/modes';
import { Accounts } from './accounts';

type Opened = Promise<Answer<Handled<{ run: Run | undefined; player: Player }>>>;

/** Opens runs. This gathers what the deciders cannot: time, seeds, load and the games. */
@Injectable()
export class Tickets {
  constructor(
    private readonly handler: CommandHandler,
    private readonly catalogue: Catalogue,
    private readonly modes: Modes,
    private readonly accounts: Accounts,
    private readonly backlog: Backlog,
    private readonly keyedHash: KeyedHash,
    private readonly settings: Settings,
    private readonly seeds: Seeds,
    private readonly clock: Clock,
  ) {}

  async open(asked: Opening): Promise<Answer<DatedTicket>> {
    const { subject, runId, requestId, competition } = asked;
    const opening = { ...asked, runId: await this.runIdOf(asked) };
    if (subject !== undefined) opening.playerId = await this.firstPlayerOf(opening);
    if (subject !== undefined && !opening.playerId) {
      const account = await this.accounts.ofSubject(subject, { commandId: runId, requestId });
      if (!account.ok) return account;
      opening.playerId = account.value.playerId;
    }
    const answer = await (competition ? this.enter(opening, competition) : this.openAlone(opening));
    if (!answer.ok) return answer;
    const { run, player } = answer.value.state;
    return run && !player.erased ? accept(datedTicket(run)) : NO_SUCH_RUN;
  }

  private async openAlone(opening: Opening): Opened {
    const { runId, requestId, game: slug = DEFAULT_GAME, mode, playerId } = opening;
    const game = this.catalogue.find(slug);
    // The gateway knows this game, so it has been upgraded before this replica.
    if (!game) return refuse('unavailable', `run-ticket has not loaded the game ${slug}.`);
    const { rulesVersion = game.rulesVersion } = opening;
    const found = mode === undefined ? null : await this.modes.find({ game: slug, mode });
    const now = this.clock.now();
    const expiresAt = new Date(now + (this.settings.ticketTtlMs ?? game.ticketTtlMs)).toISOString();
    const ticket = {
      runId,
      game: slug,
      rulesVersion,
      mode,
      modeHash: found?.hash,
      playerId,
      expiresAt,
      ...vouchedFor(opening),
    };
    const refusal =
      refuseVersion(game, rulesVersion) ??
      refuseMode(slug, mode, found) ??
      refuseUnvouched(game, opening);
    // One draw serves every try, or a test's chosen seed would go to a wrong guess.
    let seed = refusal ? 0 : this.catalogue.seedOf(slug, rulesVersion, mode);
    // A guess takes the run to be new, which it nearly always is unless its id follows from a key.
    const how = opening.idempotencyKey === undefined ? 'handleOnAGuess' : 'handle';
    return this.handler[how](whileSignedIn(runDecider, opening), {
      streams: () => [runStream(runId), ...(playerId ? [accountStream(playerId)] : [])],
      command: () => ({
        type: 'open' as const,
        ticket: { seed: (seed ??= this.seeds.next(requestId)), ...ticket },
        refusal,
        overloaded: this.isOverloaded(slug),
      }),
      metadata: { commandId: runId, requestId },
      now,
    });
  }

  private enter(opening: Opening, competition: string): Opened {
    const now = this.clock.now();
    const entry = { now, ...opening, competition };
    let drawn: number | undefined;
    return this.handler.handle(whileSignedIn(entryDecider, opening), {
      streams: (state) => streamsOfEntry(state, entry),
      command: async (state) => {
        const { terms } = state.competition;
        const game = terms && this.catalogue.find(terms.game);
        const { mode, rulesVersion } = courseOfEntry(state, now);
        // An entry with its own seed is on its mode's boards too, so it must be on the same track.
        const fixedSeed =
          game && this.catalogue.seedOf(game.slug, rulesVersion ?? game.rulesVersion, mode);
        const found =
          game && mode !== undefined ? await this.modes.find({ game: game.slug, mode }) : null;
        return {
          ...entry,
          dailies: this.settings.daily,
          currentVersion: game?.rulesVersion,
          offeredModes: !found ? game?.modes : found.retired ? [] : [found.mode],
          modeHash: found?.hash,
          refusal: refuseUnvouched(game, opening),
          ownSeed:
            terms?.seed === 'per-run'
              ? (fixedSeed ?? (drawn ??= this.seeds.next(opening.requestId)))
              : 0,
          overloaded: terms !== undefined && this.isOverloaded(terms.game),
        };
      },
      metadata: { commandId: opening.runId, requestId: opening.requestId },
      now,
    });
  }

  /** Of a repeat, which must not make a new account for a subject that has been erased since. */
  private async firstPlayerOf({ runId, idempotencyKey }: Opening): Promise<string | undefined> {
    if (idempotencyKey === undefined) return undefined;
    const { histories } = await this.handler.load(runDecider, () => [runStream(runId)]);
    const [opened] = histories.get(runStream(runId))!;
    return opened?.type === 'RunOpened' ? opened.data.playerId : undefined;
  }

  private isOverloaded(game: string): boolean {
    return this.backlog.of(game) >= this.settings.maxBacklogTickets;
  }

  /** Whoever knows a run's id can finish it, so one that follows from a key must not be guessable. */
  private async runIdOf({ runId, requestId, tokenHash, ...request }: Opening): Promise<string> {
    if (request.idempotencyKey === undefined) return runId;
    const hex = (await this.keyedHash.load())(JSON.stringify(request, Object.keys(request).sort()));
    return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
  }
}

/** A token may be replaced, or its account erased, between the sign-in and the opening. */
function whileSignedIn<State extends { player: Player }, Command>(
  decider: Decider<State, Command>,
  { playerId, tokenHash, params }: Opening,
): Decider<State, Command> {
  return {
    ...decider,
    decide(state, command) {
      const { account } = state.player;
      if (params !== undefined) return account ? decider.decide(state, command) : NO_SUCH_ACCOUNT;
      const isDead = playerId && (!account || account.tokenHash !== tokenHash);
      return isDead ? DEAD_TOKEN : decider.decide(state, command);
    },
  };
}

function refuseMode(
  game: string,
  mode: string | undefined,
  found: FoundMode | null,
): Refusal | undefined {
  if (mode === undefined || found?.retired === false) return undefined;
  return found
    ? refuse('invalid_request', `The mode ${JSON.stringify(mode)} of ${game} is retired.`)
    : noSuchMode(game, mode);
}

function refuseUnvouched(game: Game | undefined, { params }: Opening): Refusal | undefined {
  if (!game?.paramsRequired || params !== undefined) return undefined;
  return refuse(
    'forbidden',
    `Only the studio’s server opens tickets for ${game.slug}, with POST /api/admin/tickets.`,
  );
}

function refuseVersion(game: Game, version: number): Refusal | undefined {
  const { slug, rulesVersion: newest, minRulesVersion: oldest = newest } = game;
  if (version < oldest) {
    return refuse(
      'client_outdated',
      `${slug} takes rulesVersion ${oldest} or later, not ${version}; update the game.`,
    );
  }
  if (version <= newest && game.rules[version]) return undefined;
  return refuse(
    'invalid_request',
    `rulesVersion ${version} is unknown; the newest of ${slug} is ${newest}.`,
  );
}
