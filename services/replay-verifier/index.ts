import { Module } from '@nestjs/common';
import { Catalogue, CatalogueModule, Engines, ModeData } from '#catalogue';
import { Host, Log, Settings, startMicroservice, type Start } from '#runtime';
import { Inputs } from './inputs';
import { Intake } from './intake';
import { Tally } from './tally';
import { Verifier } from './verifier';
import { VerifierController } from './verifier.controller';

@Module({
  imports: [CatalogueModule],
  controllers: [VerifierController],
  providers: [
    Inputs,
    Intake,
    ModeData,
    Tally,
    Verifier,
    {
      provide: Engines,
      inject: [Catalogue, Settings, Log],
      useFactory: (catalogue: Catalogue, settings: Settings, log: Log) =>
        new Engines(catalogue, { timeLimitMs: settings.replayTimeLimitMs, log }),
    },
  ],
})
class VerifierModule {}

export const start: Start = (settings, substitutes = {}) =>
  startMicroservice(new Host('replay-verifier', settings, substitutes), VerifierModule);
