import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call, Reply } from './caller';
import type { Cast } from './cast';
import { game as hurdles } from './hurdles';
import type { Entrant, Player, Round, Sent } from './ledger';
import { bearer, type Visitor } from './visitor';

const ATTEMPTS = 2;
const OPEN_MS = { least: 3000, spread: 6000 };
/** Finishes that wait for the close are sent within this time of it, before or after. */
const AROUND_CLOSE_MS = 300;
const POLL_MS = 500;

/**
 * One round, from its making to a moderator's act after its final. Of its four guests one copies
 * another's log, one finishes as it closes, and one may be moderated.
 */
export class RoundStory {
  private readonly round: Round;
  private readonly sharedSeed: boolean;
  private closesAt = 0;

  constructor(
    private readonly visitor: Visitor,
    private readonly cast: Cast,
    /** Ends all waiting. The audit then waits for the round instead. */
    private readonly stopping: AbortSignal,
  ) {
    const competition = cast.newText('cup').replace(' ', '-');
    this.round = { competition, attempts: ATTEMPTS, held: visitor.chance(0.25), entrants: [] };
    this.sharedSeed = visitor.chance(0.5);
  }

  async tell(): Promise<void> {
    const guests = await Promise.all([1, 2, 3, 4].map(() => this.cast.newGuest()));
    const [author, copier, straggler, suspect] = guests;
    await this.create();
    const [runs] = await Promise.all([
      this.playAll(suspect),
      this.playAll(
        straggler,
        this.closesAt + (2 * this.visitor.random.draw() - 1) * AROUND_CLOSE_MS,
      ),
      this.copy(author, copier),
    ]);
    if (await this.untilFinal()) await this.moderate(suspect, runs);
  }

  private async create(): Promise<void> {
    const { visitor, round } = this;
    const now = Date.now();
    this.closesAt = now + OPEN_MS.least + visitor.random.pick(OPEN_MS.spread);
    const call = this.cast.adminCall('competitions', {
      slug: round.competition,
      game: hurdles.slug,
      modes: [visitor.pick(hurdles.modes!)],
      opensAt: new Date(now).toISOString(),
      closesAt: new Date(this.closesAt).toISOString(),
      seed: this.sharedSeed ? 'shared' : 'per-run',
      attempts: round.attempts,
      finalize: round.held ? 'manual' : 'auto',
    });
    await visitor.insist({ ...call, expected: [201] });
    visitor.ledger.rounds.push(round);
  }

  /** Asks for one ticket too many, all at once, and for each that it gets once more. */
  private async enter(guest: Player): Promise<Reply[]> {
    const { visitor, round } = this;
    const entrant: Entrant = { playerId: guest.playerId!, tickets: [], refusals: [] };
    round.entrants.push(entrant);
    const enterOnce = async (): Promise<Reply[]> => {
      const call: Call = {
        what: 'enter',
        path: '/api/runs',
        body: { competition: round.competition },
        headers: { ...bearer(guest.token), 'idempotency-key': randomUUID() },
        expected: [200, 409],
      };
      const opened = await visitor.insist(call);
      if (opened.status === 409) {
        entrant.refusals.push(opened.body.code as string);
        return [];
      }
      const again = await visitor.insist({ ...call, expected: [200] });
      entrant.tickets.push(...new Set([opened, again].map(({ body }) => body.runId as string)));
      return [opened];
    };
    return (await Promise.all(Array.from({ length: round.attempts + 1 }, enterOnce))).flat();
  }

  private async playAll(guest: Player, finishAt = 0): Promise<Sent[]> {
    const tickets = await this.enter(guest);
    await this.pause(finishAt - Date.now());
    return Promise.all(tickets.map((opened) => this.finish(opened, guest)));
  }

  private async copy(author: Player, copier: Player): Promise<void> {
    const [[first], [second]] = await Promise.all([this.enter(author), this.enter(copier)]);
    if (!first || !second) return;
    // A short log is never taken for a copy.
    const log = `7 ${randomBytes(100).toString('hex')}`;
    const source = await this.finish(first, author, log);
    if (source.acknowledged) (await this.finish(second, copier, log)).copiedFrom = source.runId;
  }

  /** A finish that is refused as late stays unknown, since an earlier try may yet be stored. */
  private async finish(opened: Reply, guest: Player, log?: string): Promise<Sent> {
    const { visitor } = this;
    const { run, call } = visitor.play(opened, guest, log);
    run.sharedSeed = this.sharedSeed;
    // A log that is to be copied must have its verdict first.
    const headers = !log && visitor.chance(0.5) ? { prefer: 'respond-async' } : undefined;
    const reply = await visitor.insist({
      ...call,
      headers,
      expected: [...call.expected, 202, 410],
    });
    if (reply.status !== 410) visitor.acknowledge(run, reply);
    return run;
  }

  /** False if the load stops first. */
  private async untilFinal(): Promise<boolean> {
    const { visitor, round } = this;
    const path = `/api/competitions/${round.competition}`;
    await this.pause(this.closesAt - Date.now());
    for (; !this.stopping.aborted; await this.pause(POLL_MS)) {
      const { body } = await visitor.insist({ what: 'round', path, expected: [200] });
      if (body.status === 'final') return true;
      if (body.status !== 'provisional') continue;
      // Two admins at once.
      const finalize = (): Call =>
        this.cast.adminCall(`competitions/${round.competition}/finalize`, { round: 1 });
      await Promise.all([visitor.insist(finalize()), visitor.insist(finalize())]);
      round.held = false;
    }
    return false;
  }

  private async moderate(suspect: Player, runs: Sent[]): Promise<void> {
    const { visitor, cast } = this;
    const run = runs.find(({ acknowledged, due }) => acknowledged && due === 'listed');
    if (!run || visitor.chance(0.25)) return;
    if (visitor.chance(0.5)) {
      await visitor.insist(cast.act(`runs/${run.runId}/disqualify`, {}));
      run.disqualified = true;
    } else {
      await visitor.insist(cast.act('players/ban', { playerId: suspect.playerId }));
      suspect.banned = true;
    }
  }

  private async pause(ms: number): Promise<void> {
    const until = performance.now() + ms;
    while (performance.now() < until && !this.stopping.aborted) {
      await sleep(Math.min(POLL_MS, until - performance.now()));
    }
  }
}
