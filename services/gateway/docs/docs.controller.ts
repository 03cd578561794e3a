import { Controller, Get, NotFoundException, Param } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import type { Game } from '#games';
import { Settings } from '#runtime';
import { Access } from '../admission/access';
import { staticFile, text } from '../http/files';
import { tagged, type CustomReply } from '../http/replies';
import { GamePipe } from '../routes/games/game.pipe';
import { Games } from '../routes/games/games';
import { describeEvents } from './asyncapi';
import { BROWSER_FILES, BROWSER_PAGE, BROWSER_SCRIPT, browserFolder } from './api-browser';
import { llmsText, plainGuide } from './guides';
import { describeApi } from './openapi';

@Controller()
export class DocsController {
  /** Made when first asked for: most gateways never are. */
  private documents: Promise<Record<'api' | 'events', CustomReply>> | undefined;
  private llmsFile: CustomReply | undefined;

  constructor(
    private readonly catalogue: Catalogue,
    private readonly games: Games,
    private readonly settings: Settings,
  ) {}

  @Get('api/openapi.json')
  @Access('reads', { expensive: true })
  async openApi(): Promise<CustomReply> {
    return (await this.describe()).api;
  }

  @Get('api/asyncapi.json')
  @Access('reads', { expensive: true })
  async asyncApi(): Promise<CustomReply> {
    return (await this.describe()).events;
  }

  @Get('docs/api')
  @Access('reads')
  browser(): CustomReply {
    return text('text/html', BROWSER_PAGE);
  }

  @Get('docs/api/:file')
  @Access('reads', { expensive: true })
  browserFile(@Param('file') file: string): CustomReply {
    if (file === 'start.js') return text('text/javascript', BROWSER_SCRIPT);
    if (!BROWSER_FILES.includes(file)) throw new NotFoundException();
    return staticFile(browserFolder(), file);
  }

  @Get('docs/:game.md')
  @Access('reads')
  guide(@Param('game', GamePipe) game: Game): CustomReply {
    return text('text/markdown', game.guide ?? plainGuide(game));
  }

  @Get('llms.txt')
  @Access('reads')
  llms(): CustomReply {
    return (this.llmsFile ??= text(
      'text/plain',
      llmsText(this.games.list(), this.settings.publicUrl),
    ));
  }

  private describe(): Promise<Record<'api' | 'events', CustomReply>> {
    return (this.documents ??= describeApi(this.catalogue.games, this.settings.publicUrl).then(
      (api) => ({ api: tagged(api), events: tagged(describeEvents(api)) }),
    ));
  }
}
