import { Readable } from 'node:stream';
import { Controller, Get, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Host } from '#runtime';
import { toKeyedQuery } from '../boards/board-query';
import { WholeBoardQueryDto } from '../boards/boards.dto';
import { Endpoint } from '../http/endpoint';
import { readQuery } from '../http/input';
import { LogQueryDto } from './admin-input.dto';
import { exportBoard } from './board-csv';
import { exportLog } from './log-reader';

const CSV = 'text/csv';
const NDJSON = 'application/x-ndjson';
const BROKEN_OFF = 'A failure midway breaks the connection, so a cut file never looks whole.';

@ApiTags('Admin')
@Controller('api/admin/export')
export class ExportsController {
  constructor(private readonly host: Host) {}

  @Get('board.csv')
  @Endpoint({
    access: 'admin',
    id: 'exportBoard',
    summary: 'Export a whole board as CSV',
    description: `A name that a spreadsheet would run as a formula gets a leading apostrophe. ${BROKEN_OFF}`,
    query: WholeBoardQueryDto,
    replies: {
      200: {
        description: 'The board, best first.',
        text: {
          mediaType: CSV,
          example: 'rank,name,score,level,bestTile,merges,durationMs,createdAt,flags,id\r\n',
        },
      },
    },
    errors: ['not_found'],
  })
  board(@Res() reply: FastifyReply): Promise<void> {
    const { query } = toKeyedQuery(readQuery(WholeBoardQueryDto, reply.request.query));
    const file = `${query.game}-${query.window}.csv`;
    return this.download(reply, CSV, file, exportBoard(this.host.bus, query));
  }

  @Get('events.ndjson')
  @Endpoint({
    access: 'admin',
    id: 'exportEvents',
    summary: 'Export the log as NDJSON',
    description: `Up to where the log ended when the export began. ${BROKEN_OFF}`,
    query: LogQueryDto,
    replies: {
      200: {
        description: 'One event a line, in order.',
        text: { mediaType: NDJSON, example: '{"position":1,"version":1,"type":"RunOpened",…}\n' },
      },
    },
  })
  events(@Res() reply: FastifyReply): Promise<void> {
    const { after = 0 } = readQuery(LogQueryDto, reply.request.query);
    return this.download(reply, NDJSON, 'events.ndjson', exportLog(this.host.bus, after));
  }

  /** The first piece is fetched before the headers go, while a failure can still be a problem document. */
  private async download(
    reply: FastifyReply,
    mediaType: string,
    file: string,
    pieces: AsyncGenerator<string>,
  ): Promise<void> {
    const first = await pieces.next();
    const { id: requestId, method } = reply.request;
    async function* all(): AsyncGenerator<string> {
      if (first.done || method === 'HEAD') return;
      yield first.value;
      yield* pieces;
    }
    const body = Readable.from(all(), { objectMode: false }).on('error', ({ message }) =>
      this.host.log.warn({ requestId, cause: message }, 'an export was broken off'),
    );
    reply.header('content-disposition', `attachment; filename="${file}"`);
    void reply.type(`${mediaType}; charset=utf-8`).send(body);
  }
}
