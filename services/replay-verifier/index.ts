import { Module } from '@nestjs/common';
import { JobTransport } from '#messaging';
import { Host, startMicroservice, type Start } from '#runtime';
import { Sandbox } from './sandbox';
import { Verifier } from './verifier';
import { VerifierController } from './verifier.controller';

@Module({ controllers: [VerifierController], providers: [Verifier, Sandbox] })
class VerifierModule {}

export const start: Start = (settings, substitutes = {}) =>
  startMicroservice(
    new Host('replay-verifier', settings, substitutes),
    VerifierModule,
    JobTransport,
  );
