import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { LIVE_LIMITS } from '#contracts';
import { Checkpoint, CheckpointReceipt } from '#dto';
import { Clock, Settings } from '#runtime';
import { Endpoint } from '../../admission/endpoint';
import { RunId } from '../../http/run-id';
import { writeReceipt } from './receipt';

/** What a server without a key gives, so that a game needs no other code to be played there. */
const UNSIGNED = 'unsigned';

@ApiTags('Runs')
@Controller('api/runs')
export class CheckpointsController {
  constructor(
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  /** The run is not looked up: a receipt for one that does not exist is of no use to anyone. */
  @Post(':id/checkpoint')
  @Endpoint('checkpoints', 'Get a receipt for the log so far', {
    description: `Send one every ${LIVE_LIMITS.checkpointMs / 1000} s while the game runs, and the receipts with the finish, to show that the run was played in real time. Nothing is stored.`,
    replies: { 200: { description: 'The receipt.', type: CheckpointReceipt } },
    noDeadline: true,
  })
  checkpoint(@RunId() runId: string, @Body() checkpoint: Checkpoint): CheckpointReceipt {
    const [key] = this.settings.receiptKeys;
    const seen = { ...checkpoint, at: this.clock.now() };
    return { receipt: key ? writeReceipt(runId, seen, key) : UNSIGNED };
  }
}
