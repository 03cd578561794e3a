import { Controller, Post, Req, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Justification, ModerationCommand, Rebuild } from '#contracts';
import { Host } from '#runtime';
import { GAME_SLUGS, gameOf } from '../catalogue';
import { BodyReader } from '../http/body-reader';
import { Endpoint } from '../http/endpoint';
import { readBody, refuseUnknownFields } from '../http/input';
import { Refused } from '../http/refused';
import { ANONYMOUS, playerKey, visibleName } from '#names';
import { RUN_PATH, runIdOf } from '../runs/run-id';
import { BanDto, DEFAULT_ACTOR, JustificationDto, ReverifyDto } from './admin-input.dto';
import { ModerationReceiptDto, RebuildDto } from './admin-output.dto';
import { Moderator } from './moderator';

const MODERATION = {
  access: 'admin',
  replies: {
    200: { description: 'The boards show the effect.', type: ModerationReceiptDto },
    202: { description: 'Recorded; the boards will follow.', type: ModerationReceiptDto },
  },
} as const;
const ON_RUN = { ...MODERATION, path: RUN_PATH, body: JustificationDto };
const ON_PLAYER = { ...MODERATION, body: BanDto };

@ApiTags('Admin')
@Controller('api/admin')
export class ModerationController {
  constructor(
    private readonly host: Host,
    private readonly bodies: BodyReader,
    private readonly moderator: Moderator,
  ) {}

  @Post('runs/:id/disqualify')
  @Endpoint({ ...ON_RUN, id: 'disqualifyRun', summary: 'Take a run off every board' })
  disqualify(@Res() reply: FastifyReply): Promise<void> {
    return this.onRun('disqualify', reply);
  }

  @Post('runs/:id/reinstate')
  @Endpoint({ ...ON_RUN, id: 'reinstateRun', summary: 'Undo a disqualification' })
  reinstate(@Res() reply: FastifyReply): Promise<void> {
    return this.onRun('reinstate', reply);
  }

  @Post('runs/:id/reverify')
  @Endpoint({
    ...ON_RUN,
    id: 'reverifyRun',
    summary: 'Replay a run again',
    description: 'A new score replaces the listed one and keeps the submission’s time.',
    body: ReverifyDto,
    optionalBody: true,
  })
  reverify(@Res() reply: FastifyReply): Promise<void> {
    return this.onRun('reverify', reply);
  }

  @Post('players/ban')
  @Endpoint({ ...ON_PLAYER, id: 'banPlayer', summary: 'Hide a player’s runs and refuse new ones' })
  ban(@Res() reply: FastifyReply): Promise<void> {
    return this.onPlayer('ban', reply);
  }

  @Post('players/unban')
  @Endpoint({ ...ON_PLAYER, id: 'unbanPlayer', summary: 'Undo a ban' })
  unban(@Res() reply: FastifyReply): Promise<void> {
    return this.onPlayer('unban', reply);
  }

  @Post('games/:game/reverify')
  @Endpoint({
    access: 'admin',
    id: 'reverifyGame',
    summary: 'Replay all of a game’s runs again, in the background',
    path: { game: { description: 'The game.', enum: GAME_SLUGS } },
    body: ReverifyDto,
    optionalBody: true,
    replies: {
      202: { description: 'Progress shows in the overview.', type: ModerationReceiptDto },
    },
  })
  async reverifyGame(@Res() reply: FastifyReply): Promise<void> {
    const game = gameOf(reply.request).slug;
    const body = readBody(ReverifyDto, await this.bodies.fields(reply.request));
    await this.answer(reply, { action: 'reverify-game', game, ...justify(body, reply) });
  }

  @Post('projections/rebuild')
  @Endpoint({
    access: 'admin',
    id: 'rebuildProjections',
    summary: 'Rebuild the boards from the log',
    description: 'The old boards serve until the new ones take over. One rebuild runs at a time.',
    replies: { 202: { description: 'Progress shows in the overview.', type: RebuildDto } },
    errors: ['invalid_request', 'too_large'],
  })
  async rebuild(@Req() request: FastifyRequest): Promise<Rebuild> {
    refuseUnknownFields(await this.bodies.fields(request), []);
    return this.host.bus.request('leaderboard.rebuild', null);
  }

  private async onRun(
    action: 'disqualify' | 'reinstate' | 'reverify',
    reply: FastifyReply,
  ): Promise<void> {
    const runId = runIdOf(reply.request);
    const shape = action === 'reverify' ? ReverifyDto : JustificationDto;
    const body = readBody(shape, await this.bodies.fields(reply.request));
    await this.answer(reply, { action, runId, ...justify(body, reply) });
  }

  private async onPlayer(action: 'ban' | 'unban', reply: FastifyReply): Promise<void> {
    const body = readBody(BanDto, await this.bodies.fields(reply.request));
    const name = visibleName(body.name);
    // A form that was left blank must not ban everyone who is unnamed.
    if (!name) {
      throw new Refused('invalid_request', `name is blank; unnamed players are "${ANONYMOUS}"`);
    }
    await this.answer(reply, { action, name, player: playerKey(name), ...justify(body, reply) });
  }

  private async answer(reply: FastifyReply, command: ModerationCommand): Promise<void> {
    const receipt = await this.moderator.carryOut(command);
    void reply.code(receipt.applied ? 200 : 202).send(receipt);
  }
}

function justify(
  { actor = DEFAULT_ACTOR, reason = 'no reason given' }: Partial<Justification>,
  { request }: FastifyReply,
): Justification & { requestId: string } {
  return { actor, reason, requestId: request.id };
}
