import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { JOB_QUEUE, type Job, type VerifierStatus } from '#contracts';
import { Answers } from '#messaging';
import { Verifier } from './verifier';

@Controller()
export class VerifierController {
  constructor(private readonly verifier: Verifier) {}

  @MessagePattern(JOB_QUEUE.subject)
  verify(jobs: Job[]): Promise<boolean> {
    return this.verifier.verify(jobs);
  }

  @Answers('replay-verifier.status', { everyReplica: true })
  status(): VerifierStatus {
    return this.verifier.status();
  }
}
