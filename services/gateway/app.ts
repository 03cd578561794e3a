import { Module } from '@nestjs/common';
import { APP_FILTER, NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { CatalogueModule } from '#catalogue';
import { nestLogger, type Host } from '#runtime';
import { Admission } from './admission/admission';
import { DocsController } from './docs/docs.controller';
import { Observation } from './http/observation';
import { ProblemFilter } from './http/problem.filter';
import { HttpAdapter } from './http/server';
import { ApiModule } from './routes/api.module';
import { BoardLane } from './routes/boards/board-lane';
import { GamesModule } from './routes/games/games.module';
import { PagesModule } from './routes/pages/pages.module';
import { FinishLane } from './routes/runs/finish-lane';

@Module({
  imports: [CatalogueModule, ApiModule, GamesModule, PagesModule],
  controllers: [DocsController],
  providers: [{ provide: APP_FILTER, useClass: ProblemFilter }],
})
class GatewayModule {}

/**
 * The gateway, not yet listening. A request passes `Admission`, its route's guards and deadline,
 * `InputPipe` and its controller. A refusal leaves through `ProblemFilter`, and every reply past `Observation`.
 */
export async function createApp(host: Host): Promise<NestFastifyApplication> {
  const adapter = new HttpAdapter(host.settings);
  const app = await NestFactory.create<NestFastifyApplication>(
    host.around(GatewayModule),
    adapter,
    { logger: nestLogger(host.log), abortOnError: false, bodyParser: false },
  );
  app
    .get(Admission)
    .attachTo(adapter.getInstance(), [app.get(BoardLane).take, app.get(FinishLane).take]);
  app.get(Observation).attachTo(adapter.getInstance());
  return app;
}
