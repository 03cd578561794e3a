import { Global, Module } from '@nestjs/common';
import { APP_PIPE } from '@nestjs/core';
import { SignIn } from '../auth/sign-in';
import { Deadlines } from '../http/deadline';
import { Observation } from '../http/observation';
import { Admission } from './admission';
import { BodyReader } from './body-reader';
import { Budgets } from './budgets';
import { FairQueue } from './fair-queue';
import { Gatekeeper } from './gatekeeper';
import { InputPipe } from './input.pipe';
import { Lanes } from './lanes';
import { PlayerBudgets } from './player-budgets';

const SHARED = [
  BodyReader,
  Budgets,
  Deadlines,
  FairQueue,
  Gatekeeper,
  Lanes,
  Observation,
  PlayerBudgets,
  SignIn,
];

/** What requests pass through, whatever their route. */
@Global()
@Module({
  providers: [Admission, { provide: APP_PIPE, useClass: InputPipe }, ...SHARED],
  exports: SHARED,
})
export class AdmissionModule {}
