import fastifyStatic from '@fastify/static';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { nestLogger, type Host } from '#runtime';
import { ApiModule } from './api.module';
import { DocsController } from './docs/docs.controller';
import { admitRequests } from './http/admission';
import { observeReplies } from './http/observation';
import { ProblemFilter } from './http/problems';
import { createServer } from './http/server';
import { PagesController } from './pages/pages.controller';

@Module({ imports: [ApiModule], controllers: [DocsController, PagesController] })
class GatewayModule {}

/**
 * The gateway, not yet listening. What every request passes through is two plain Fastify hooks:
 * Nest's guards, pipes, interceptors and middleware would cost more than a cached read does.
 */
export async function createApp(host: Host): Promise<NestFastifyApplication> {
  const server = createServer(host.settings);
  admitRequests(server, host.settings);
  observeReplies(server, host);
  void server.register(fastifyStatic, { serve: false, acceptRanges: false, cacheControl: false });

  const adapter = new FastifyAdapter(Object.assign(server, { skipMiddie: true }) as never);
  const app = await NestFactory.create<NestFastifyApplication>(
    host.around(GatewayModule),
    adapter,
    { logger: nestLogger(host.log), abortOnError: false, bodyParser: false },
  );
  return app.useGlobalFilters(new ProblemFilter(host.log));
}
