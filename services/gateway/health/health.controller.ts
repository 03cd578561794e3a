import { Controller, Get, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { PARTS, type Health, type Readiness } from '#contracts';
import { Batcher } from '#messaging';
import { Host } from '#runtime';
import { Endpoint } from '../http/endpoint';
import { Is, IsOpen } from '../http/output';
import { checkReadiness } from './readiness';

class HealthDto implements Health {
  @Is('boolean') ok!: true;
}

class ReadinessDto implements Readiness {
  @Is('boolean') ok!: boolean;
  @IsOpen(
    `The state of ${PARTS.join(', ')}. \`unknown\` where the part that would tell is out of reach.`,
    {
      additionalProperties: { type: 'string', enum: ['up', 'down', 'unknown'] },
    },
  )
  parts!: Readiness['parts'];
}

@ApiTags('Health')
@Controller('api')
export class HealthController {
  /** The route has no rate limit, so those who ask together share one round of pings. */
  private readonly checks = new Batcher(
    async (askers: null[]) => Array<Readiness>(askers.length).fill(await checkReadiness(this.host)),
    { maxItems: Infinity, patienceMs: 100 },
  );

  constructor(private readonly host: Host) {}

  @Get('health')
  @Endpoint({
    access: 'unlimited',
    id: 'getHealth',
    summary: 'Check that the gateway is alive',
    replies: { 200: { description: 'It is. This depends on nothing else.', type: HealthDto } },
  })
  health(): Health {
    return { ok: true };
  }

  @Get('ready')
  @Endpoint({
    access: 'unlimited',
    id: 'getReadiness',
    summary: 'Check every part',
    replies: {
      200: { description: 'Every part is up.', type: ReadinessDto },
      503: {
        description: 'Some part is not, or this gateway is stopping.',
        type: ReadinessDto,
        headers: ['Retry-After'],
      },
    },
  })
  async ready(@Res() reply: FastifyReply): Promise<void> {
    const readiness = await this.checks.add(null);
    if (!readiness.ok) reply.code(503).header('retry-after', '1');
    void reply.send(readiness);
  }
}
