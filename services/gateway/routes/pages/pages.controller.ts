import { join } from 'node:path';
import { Controller, Get, NotFoundException, Param, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Catalogue, draws } from '#catalogue';
import { Access } from '../../admission/access';
import { GAME_PAGES, page, staticFile, WEB_FOLDER } from '../../http/files';
import { CustomReply } from '../../http/replies';
import { Games } from '../games/games';

/** The pages are static, and ask the API for all that they show. That includes the dashboard. */
@Controller()
export class PagesController {
  /** The origins that the pages which show a replay may frame. */
  private readonly viewers: string[];

  constructor(
    private readonly games: Games,
    catalogue: Catalogue,
  ) {
    this.viewers = catalogue.games.flatMap(({ viewerUrl }) =>
      viewerUrl ? new URL(viewerUrl).origin : [],
    );
  }

  @Get()
  @Access('reads')
  home(): Promise<CustomReply> {
    return page('index');
  }

  @Get([...GAME_PAGES, 'players'])
  @Access('reads')
  named(@Req() { routeOptions }: FastifyRequest): Promise<CustomReply> {
    return page(routeOptions.url!.slice(1));
  }

  @Get('admin')
  @Access('reads')
  dashboard(): Promise<CustomReply> {
    return page('admin', this.viewers);
  }

  @Get('games/:game')
  @Access('reads')
  board(@Param('game') slug: string): Promise<CustomReply> {
    this.games.require(slug);
    return page('board');
  }

  @Get('games/:game/play')
  @Access('reads')
  play(@Param('game') slug: string): Promise<CustomReply> {
    if (!draws(this.games.require(slug))) throw new NotFoundException();
    return page('play');
  }

  @Get('runs/:id')
  @Access('reads')
  replay(): Promise<CustomReply> {
    return page('replay', this.viewers);
  }

  @Get('assets/*')
  @Access('reads')
  asset(@Param('*') path: string): CustomReply {
    return staticFile(join(WEB_FOLDER, 'assets'), path);
  }
}
