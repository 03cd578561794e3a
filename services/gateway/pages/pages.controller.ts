import { join } from 'node:path';
import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { PACKAGE_ROOT } from '#runtime';
import { Access } from '../http/access';
import { sendFile } from './files';

const WEB = join(PACKAGE_ROOT, 'dist', 'web');

/** The pages are static, and ask the API for all that they show. That includes the dashboard. */
@Controller()
export class PagesController {
  @Get()
  @Access('reads')
  home(@Res() reply: FastifyReply): void {
    sendFile(reply, WEB, 'index.html');
  }

  @Get('surge')
  @Access('reads')
  surge(@Res() reply: FastifyReply): void {
    sendFile(reply, WEB, 'surge.html');
  }

  @Get('tidehook')
  @Access('reads')
  tidehook(@Res() reply: FastifyReply): void {
    sendFile(reply, WEB, 'tidehook.html');
  }

  @Get('runs/:id')
  @Access('reads')
  replay(@Res() reply: FastifyReply): void {
    sendFile(reply, WEB, 'replay.html');
  }

  @Get('admin')
  @Access('reads')
  admin(@Res() reply: FastifyReply): void {
    sendFile(reply, WEB, 'admin.html');
  }

  @Get('assets/*')
  @Access('reads')
  asset(@Res() reply: FastifyReply): void {
    sendFile(reply, join(WEB, 'assets'), (reply.request.params as { '*': string })['*']);
  }
}
