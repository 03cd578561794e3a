import { Controller } from '@nestjs/common';
import type { VerifierStatus } from '#contracts';
import { Answers } from '#messaging';
import { Tally } from './tally';

@Controller()
export class VerifierController {
  constructor(private readonly tally: Tally) {}

  @Answers('replay-verifier.status', { everyReplica: true })
  status(): VerifierStatus {
    return this.tally.status();
  }
}
