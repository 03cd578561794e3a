import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { DocumentBuilder, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import { Registry } from 'prom-client';
import { Catalogue } from '#catalogue';
import { Problem, WEBHOOK_DATA } from '#dto';
import type { Game } from '#games';
import { Bus } from '#messaging';
import { Clock, Throttle, Lifecycle, Log, PACKAGE_ROOT, Settings, Tracer } from '#runtime';
import { ApiModule } from '../routes/api.module';
import { addExamples } from './examples';
import { fitForGenerators } from './generators';
import { gameLines } from './guides';
import { completeOperations } from './operations';
import { HEADER_COMPONENTS } from './reply-headers';
import { describeValidators } from './validators';

const INTRODUCTION = `Open a ticket, play its seed, and submit your inputs: the server replays them and ranks its own result.

A body is read as JSON whatever its \`Content-Type\`, and unknown fields in it are refused. Errors are RFC 9457 problem documents. Times are ISO 8601 in UTC. The games on this server are:`;

class Preview {}

/** The OpenAPI document, from the controllers' decorators. It starts nothing and needs no server. */
export async function describeApi(games: readonly Game[], publicUrl = ''): Promise<OpenAPIObject> {
  const { version } = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8'));
  const outline = new DocumentBuilder()
    .setOpenAPIVersion('3.1.0')
    .setTitle('Replayboard')
    .setVersion(version)
    .setDescription(`${INTRODUCTION}\n\n${gameLines(games, publicUrl)}`)
    .addServer(publicUrl || '/')
    .addTag('Runs', 'From a ticket to a verified score.')
    .addTag('Boards', 'Ranks by day, week, month and for all time.')
    .addTag('Competitions', 'Daily challenges and tournaments that anyone can audit.')
    .addTag('Accounts', 'Guests, and the players of a studio.')
    .addTag('Steps', 'Stateless practice play, one action a request.')
    .addTag('Health', 'For monitors and load balancers.')
    .addTag('Admin', 'Moderation and operations.')
    .addSecurity('adminToken', {
      type: 'http',
      scheme: 'bearer',
      description:
        'One of `ADMIN_TOKENS`, or `ADMIN_TOKEN`. Each operation’s `x-role` is the least role that it takes.',
    })
    .addSecurity('playerToken', {
      type: 'http',
      scheme: 'bearer',
      description: 'A guest’s token, or a studio’s JWT.',
    })
    .addSecurity('apiKey', {
      type: 'apiKey',
      in: 'header',
      name: 'X-API-Key',
      description: 'Optional. A key from the operator has a budget of its own.',
    })
    .build();

  // In preview, Nest links the modules without making anything in them, so nulls will do.
  const surroundings = [
    Bus,
    Catalogue,
    Clock,
    Throttle,
    Lifecycle,
    Log,
    Registry,
    Settings,
    Tracer,
  ];
  const providers = surroundings.map((provide) => ({ provide, useValue: null }));
  const root = {
    module: Preview,
    global: true,
    imports: [ApiModule],
    providers,
    exports: providers,
  };
  const app = await NestFactory.create(root, new FastifyAdapter(), {
    preview: true,
    abortOnError: false,
  });
  describeValidators();
  const document = SwaggerModule.createDocument(app, outline, {
    extraModels: [Problem, ...Object.values(WEBHOOK_DATA)],
    autoTagControllers: false,
    operationIdFactory: (_controller, method) => method,
  });
  addExamples(document);
  const responses = completeOperations(document, games);
  fitForGenerators(document, games);
  document.components = { ...document.components, headers: HEADER_COMPONENTS, responses };
  return JSON.parse(JSON.stringify({ ...outline, ...document }), (key, value) =>
    key === 'x-enum' ? undefined : spellNullable(value),
  );
}

/** Nest writes OpenAPI 3.0's `nullable`; 3.1 says it in plain JSON Schema. */
function spellNullable(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || !('nullable' in value)) return value;
  const { nullable, type, allOf, ...rest } = value as Record<string, unknown>;
  if (Array.isArray(allOf)) return { ...rest, anyOf: [...allOf, { type: 'null' }] };
  return { type: [type, 'null'], ...rest };
}
