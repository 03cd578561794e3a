import { Controller, Get, NotFoundException, Param, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { requireGame } from '../catalogue';
import { Access } from '../http/access';
import { JSON_TYPE } from '../http/representation';
import { PAGE_HEADERS, sendFile } from '../pages/files';
import { BROWSER_FILES, BROWSER_PAGE, BROWSER_SCRIPT, browserFolder } from './api-browser';
import { llmsText } from './llms-text';
import { describeApi } from './openapi';

@Controller()
export class DocsController {
  /** Made when first asked for: most gateways never are. */
  private document: Promise<Buffer> | undefined;

  @Get('api/openapi.json')
  @Access('reads')
  async openApi(@Res() reply: FastifyReply): Promise<void> {
    this.document ??= describeApi().then((document) => Buffer.from(JSON.stringify(document)));
    void reply.type(JSON_TYPE).send(await this.document);
  }

  @Get('docs/api')
  @Access('reads')
  browser(@Res() reply: FastifyReply): void {
    sendText(reply, 'text/html', BROWSER_PAGE);
  }

  @Get('docs/api/:file')
  @Access('reads')
  browserFile(@Param('file') file: string, @Res() reply: FastifyReply): void {
    if (file === 'start.js') return sendText(reply, 'text/javascript', BROWSER_SCRIPT);
    if (!BROWSER_FILES.includes(file)) throw new NotFoundException();
    sendFile(reply, browserFolder(), file);
  }

  @Get('docs/:game.md')
  @Access('reads')
  guide(@Param('game') slug: string, @Res() reply: FastifyReply): void {
    sendText(reply, 'text/markdown', requireGame(slug).guide);
  }

  @Get('llms.txt')
  @Access('reads')
  llms(@Res() reply: FastifyReply): void {
    sendText(reply, 'text/plain', llmsText());
  }
}

function sendText(reply: FastifyReply, mediaType: string, text: string): void {
  void reply.headers(PAGE_HEADERS).type(`${mediaType}; charset=utf-8`).send(text);
}
