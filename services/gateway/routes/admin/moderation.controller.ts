import { Body, Controller, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { LIMITS } from '#contracts';
import {
  BulkAct,
  BulkReceipt,
  Grounds,
  ModerationReceipt,
  OptionalGrounds,
  ReverificationReceipt,
} from '#dto';
import { Endpoint } from '../../admission/endpoint';
import { requireUuid, RunId } from '../../http/run-id';
import { act, Asked, type ActRequest } from './act';
import { BulkActs } from './bulk-acts';
import { Moderator } from './moderator';

@ApiTags('Admin')
@Controller('api/admin')
export class ModerationController {
  constructor(
    private readonly moderator: Moderator,
    private readonly bulkActs: BulkActs,
  ) {}

  @Post('runs/:id/disqualify')
  @Endpoint('moderator', 'Take a run off every board', act())
  disqualifyRun(
    @RunId() runId: string,
    @Body() grounds: Grounds,
    @Asked() request: ActRequest,
  ): Promise<ModerationReceipt> {
    return this.moderator.carryOut({ action: 'disqualify', runId }, grounds, request);
  }

  @Post('runs/:id/reinstate')
  @Endpoint('moderator', 'Undo a disqualification', act())
  reinstateRun(
    @RunId() runId: string,
    @Body() grounds: Grounds,
    @Asked() request: ActRequest,
  ): Promise<ModerationReceipt> {
    return this.moderator.carryOut({ action: 'reinstate', runId }, grounds, request);
  }

  @Post('runs/:id/reverify')
  @Endpoint('owner', 'Replay a run again', {
    ...act(ReverificationReceipt),
    description:
      'A new score replaces the listed one and keeps the submission’s time. If the engine fails, the run keeps its score.',
    errors: ['log_pruned'],
  })
  reverifyRun(
    @RunId() runId: string,
    @Body() grounds: OptionalGrounds,
    @Asked() request: ActRequest,
  ): Promise<ReverificationReceipt> {
    return this.moderator.reverify(runId, grounds, request);
  }

  @Post('bulk')
  @Endpoint('moderator', 'Disqualify many runs, or ban their players, with one reason', {
    ...act(BulkReceipt),
    description: `All or nothing, for at most ${LIMITS.bulkItems} runs or players.`,
    errors: ['not_found'],
  })
  moderateInBulk(@Body() bulk: BulkAct, @Asked() request: ActRequest): Promise<BulkReceipt> {
    return this.bulkActs.carryOut(bulk, request);
  }

  @Post('bulk/:bulkId/undo')
  @Endpoint('moderator', 'Undo a bulk act', act())
  undoBulk(
    @Param('bulkId') bulkId: string,
    @Body() grounds: Grounds,
    @Asked() request: ActRequest,
  ): Promise<ModerationReceipt> {
    return this.bulkActs.undo(requireUuid(bulkId, 'bulk act'), grounds, request);
  }
}
