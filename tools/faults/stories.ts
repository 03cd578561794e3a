import { ERASURE_LIMITS } from '#contracts';
import { guestNameKey } from '#names';
import { poll } from '../harness/waiting';
import type { Call } from './caller';
import { Cast, registration } from './cast';
import type { Ledger, Player, Sent } from './ledger';
import { game as hurdles } from './hurdles';
import { RoundStory } from './round-story';
import { tellUpkeep } from './upkeep-story';
import { tellTeamStory } from './sums';
import { bearer, GaveUp, rowIn, type Visitor } from './visitor';

/** A Hurdles log that gets a run listed. */
const HONEST_LOG = '7';
/** An erasure in parts takes over a thousand runs, so only a long trial has one, and seldom. */
const RUNS_PER_LARGE_ERASURE = 15_000;
const RUNS_AT_ONCE = 20;
const LARGE_ERASURE_MS = 180_000;

/**
 * Sequences of requests about accounts, moderation, erasure, levels and rounds. A story has players of its own and
 * insists on each request until its outcome is known, so the ledger knows how it must have ended.
 */
export class Stories {
  /** Guests whom nobody moderates, and who go on playing. */
  readonly regulars: Player[] = [];
  private readonly ledger: Ledger;
  private readonly cast: Cast;
  private readonly stopping = new AbortController();
  private told = 0;
  private levels = 0;
  private largeErasures = 0;

  constructor(
    private readonly visitor: Visitor,
    adminToken: string,
  ) {
    this.ledger = visitor.ledger;
    this.cast = new Cast(visitor, adminToken);
  }

  async tellNext(): Promise<void> {
    const stories = [
      this.round,
      this.rename,
      this.ban,
      this.bulkAct,
      this.erasure,
      this.team,
      this.level,
      this.upkeep,
    ];
    const isDue = this.ledger.acknowledged >= (this.largeErasures + 1) * RUNS_PER_LARGE_ERASURE;
    try {
      await (isDue ? this.largeErasure : stories[this.told++ % stories.length]).call(this);
    } catch (error) {
      if (!(error instanceof GaveUp)) throw error;
    }
  }

  /** From now on no story waits for a round to close. */
  stop(): void {
    this.stopping.abort();
  }

  private round(): Promise<void> {
    return new RoundStory(this.visitor, this.cast, this.stopping.signal).tell();
  }

  private async team(): Promise<void> {
    this.regulars.push(
      await tellTeamStory(this.visitor, this.cast, (each) => this.playListed(each)),
    );
  }

  /** A guest's rows show a new name at once, the name is theirs alone, and the old one is free. */
  private async rename(): Promise<void> {
    const guest = await this.cast.newGuest();
    const run = await this.playListed(guest);
    this.regulars.push(guest);
    const oldName = guest.name;
    await this.renameGuest(guest);
    const shown = rowIn(await this.visitor.insist(this.visitor.lookingUp(run)))?.name;
    this.ledger.expect(shown === guest.name, 'stale', `${guest.name} still shown as ${shown}`);

    await this.visitor.insist({ ...registration(guest.name.toUpperCase()), expected: [409] });
    // With a Cyrillic letter.
    const rivals = [oldName, oldName.replace('e', 'е')];
    const replies = await Promise.all(rivals.map((name) => this.cast.register(name)));
    const winners = replies.filter(({ status }) => status === 201).length;
    // A winner whose answer was lost finds the name taken, by themselves.
    const isRight = winners === 1 || (winners === 0 && replies.some(({ retried }) => retried));
    this.ledger.expect(isRight, 'badAnswer', `${winners} guests were given ${oldName}`);
  }

  /** A ban holds at once, and a late copy of it does not undo an unban. */
  private async ban(): Promise<void> {
    const { visitor } = this;
    const player = await this.cast.newPlayer();
    const run = await this.playListed(player);
    const refused = visitor.play(await visitor.insist(visitor.opening(hurdles, player)), player);
    const ban = this.cast.act('players/ban', choosing(player));
    await visitor.insist(ban);
    player.banned = true;
    await visitor.insist({ ...refused.call, expected: [403] });
    await this.expectRow(run, false);
    if (visitor.chance(0.5)) return;

    await visitor.insist(this.cast.act('players/unban', choosing(player)));
    player.banned = false;
    await visitor.insist(ban);
    await this.expectRow(run, true);
  }

  /** A bulk act touches all its runs once, and a late copy of it does not undo its undoing. */
  private async bulkAct(): Promise<void> {
    const { visitor } = this;
    const players = await Promise.all([1, 2, 3].map(() => this.cast.newPlayer()));
    const runs = await Promise.all(players.map((player) => this.playListed(player)));
    const action = visitor.pick(['disqualify', 'ban']);
    const note = (inForce: boolean): void => {
      for (const run of runs) {
        if (action === 'ban') run.player.banned = inForce;
        else run.disqualified = inForce;
      }
    };
    // One event for each part, and one for the whole.
    const events = runs.length + 1;
    const bulk = this.cast.act('bulk', { action, runIds: runs.map(({ runId }) => runId) }, events);
    const { body: receipt } = await visitor.insist(bulk);
    note(true);
    await this.expectRow(runs[0], false);
    if (visitor.chance(0.5)) return;

    await visitor.insist(this.cast.act(`bulk/${receipt.id}/undo`, {}, events));
    note(false);
    await visitor.insist(bulk);
    await this.expectRow(runs[0], true);
  }

  /** A player with two names, two runs and a moderator's remark leaves, or is made to. */
  private async erasure(): Promise<void> {
    const { visitor } = this;
    const player = await this.cast.newPlayer();
    const names = [player.name];
    const [first, second] = [await this.playListed(player), await this.playListed(player)];
    if (player.token) names.push(await this.renameGuest(player));
    const reason = this.cast.newText('remark');
    await visitor.insist(this.cast.adminCall(`runs/${first.runId}/disqualify`, { reason }));

    if (player.token && visitor.chance(0.5)) {
      const leave: Call = {
        ...aboutMe(player, 'erase me'),
        method: 'DELETE',
        expected: [200, 202, 401],
      };
      const { status, retried } = await visitor.insist(leave);
      // The token dies with the first try that gets through.
      this.ledger.expect(status !== 401 || retried, 'badAnswer', `${player.name} could not leave`);
    } else {
      const grounds = { reason: 'asked to be erased' };
      await visitor.insist(
        this.cast.adminCall('players/erase', { ...choosing(player), ...grounds }),
      );
    }
    player.erased = true;
    this.ledger.erasedTexts.push(reason, ...names, ...names.map(guestNameKey));
    await this.expectRow(second, false);
    if (player.token) await visitor.insist({ ...aboutMe(player, 'dead token'), expected: [401] });
  }

  /** A level is played as soon as it is published, with a vouched ticket, and not once it is retired. */
  private async level(): Promise<void> {
    const { visitor, cast } = this;
    const data = ++this.levels;
    const course = { game: hurdles.slug, mode: `level ${data}` };
    const path = `games/${course.game}/modes/${encodeURIComponent(course.mode)}`;
    await visitor.insist({
      ...cast.adminCall(path, { data }),
      what: 'publish',
      method: 'PUT',
      expected: [200, 201],
    });
    const guest = await cast.newGuest();
    const asked = { ...course, playerId: guest.playerId, params: visitor.random.pick(100) };
    const { run, call } = visitor.play(
      await visitor.insist(cast.adminCall('tickets', asked)),
      guest,
      HONEST_LOG,
    );
    await visitor.insist({
      ...cast.adminCall(path, {}),
      what: 'retire',
      method: 'DELETE',
      body: undefined,
    });
    await visitor.insist({ ...cast.adminCall('tickets', asked), expected: [400] });
    visitor.acknowledge(run, await visitor.insist(call));
    await this.expectRow(run, true);
  }

  /** A guest with too many runs for one commit is erased in parts, with no more word from anyone. */
  private async largeErasure(): Promise<void> {
    this.largeErasures++;
    const { visitor } = this;
    const guest = await this.cast.newGuest();
    const first = await this.playListed(guest);
    let left = ERASURE_LIMITS.wholeRuns + 3 * ERASURE_LIMITS.partRuns;
    const play = async (): Promise<void> => {
      while (left-- > 0) await this.playListed(guest);
    };
    await Promise.all(Array.from({ length: RUNS_AT_ONCE }, play));

    const order = { playerId: guest.playerId, reason: 'asked to be erased' };
    await visitor.insist(this.cast.adminCall('players/erase', order));
    guest.erased = true;
    this.ledger.erasedTexts.push(guest.name, guestNameKey(guest.name));
    // The token dies with the last part. If that never comes, the checks find what is left.
    const look = { ...aboutMe(guest, 'erasure in parts'), expected: [200, 401] };
    await poll(
      () => visitor.insist(look),
      ({ status }) => status === 401,
      { withinMs: LARGE_ERASURE_MS },
    );
    await this.expectRow(first, false);
  }

  private upkeep(): Promise<void> {
    return tellUpkeep(this.visitor, this.cast, (player) => this.playListed(player));
  }

  private async renameGuest(guest: Player): Promise<string> {
    const name = this.cast.newText('renamed');
    await this.visitor.insist({ ...aboutMe(guest, 'rename'), method: 'PATCH', body: { name } });
    return (guest.name = name);
  }

  private async playListed(player: Player): Promise<Sent> {
    const { visitor } = this;
    const opened = await visitor.insist(visitor.opening(hurdles, player));
    const { run, call } = visitor.play(opened, player, HONEST_LOG);
    visitor.acknowledge(run, await visitor.insist(call));
    return run;
  }

  private async expectRow(run: Sent, listed: boolean): Promise<void> {
    const row = rowIn(await this.visitor.insist(this.visitor.lookingUp(run)));
    const detail = `${run.runId} was ${listed ? 'not yet' : 'still'} on its board`;
    this.ledger.expect(Boolean(row) === listed, 'stale', detail);
  }
}

const choosing = ({ playerId, name }: Player): object => (playerId ? { playerId } : { name });

function aboutMe({ token }: Player, what: string): Call {
  return { what, path: '/api/me', headers: bearer(token), expected: [200] };
}
