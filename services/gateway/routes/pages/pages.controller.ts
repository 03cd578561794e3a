import { join } from 'node:path';
import { Controller, Get, Param, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Access } from '../../admission/access';
import { GAME_PAGES, page, staticFile, WEB_FOLDER } from '../../http/files';
import { CustomReply } from '../../http/replies';
import { Games } from '../games/games';

/** The pages are static, and ask the API for all that they show. That includes the dashboard. */
@Controller()
export class PagesController {
  constructor(private readonly games: Games) {}

  @Get()
  @Access('reads')
  home(): Promise<CustomReply> {
    return page('index');
  }

  @Get([...GAME_PAGES, 'players', 'admin'])
  @Access('reads')
  named(@Req() { routeOptions }: FastifyRequest): Promise<CustomReply> {
    return page(routeOptions.url!.slice(1));
  }

  @Get('games/:game')
  @Access('reads')
  board(@Param('game') slug: string): Promise<CustomReply> {
    this.games.require(slug);
    return page('board');
  }

  @Get('runs/:id')
  @Access('reads')
  replay(): Promise<CustomReply> {
    return page('replay');
  }

  @Get('assets/*')
  @Access('reads')
  asset(@Param('*') path: string): CustomReply {
    return staticFile(join(WEB_FOLDER, 'assets'), path);
  }
}
