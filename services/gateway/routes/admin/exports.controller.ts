import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { ExportQuery, LogQuery } from '#dto';
import { ClientShare } from '../../admission/access';
import { Endpoint } from '../../admission/endpoint';
import type { Share } from '../../admission/share';
import { Caller, type Admin } from '../../auth/admins';
import { NDJSON, type CustomReply } from '../../http/replies';
import { CSV, Exports } from './exports';

const BROKEN_OFF = 'A failure midway breaks the connection, so a cut file never looks whole.';

@ApiTags('Admin')
@Controller('api/admin/export')
export class ExportsController {
  constructor(private readonly exports: Exports) {}

  @Get('board.csv')
  @Endpoint('viewer', 'Export a whole board as CSV', {
    description: `As of one moment. A name that a spreadsheet would run as a formula gets a leading apostrophe. ${BROKEN_OFF}`,
    noDeadline: true,
    replies: {
      200: {
        description: 'The board, best first.',
        text: {
          mediaType: CSV,
          example:
            'rank,name,score,level,bestTile,merges,durationMs,createdAt,flags,id,playerId\r\n',
        },
      },
    },
    errors: ['not_found'],
  })
  exportBoard(@Query() query: ExportQuery, @ClientShare() share: Share): Promise<CustomReply> {
    return this.exports.board(query, share);
  }

  @Get('events.ndjson')
  @Endpoint('viewer', 'Export the log as NDJSON', {
    description: `Up to where the log ended when the export began. ${BROKEN_OFF}`,
    noDeadline: true,
    replies: {
      200: {
        description: 'One event a line, in order.',
        text: { mediaType: NDJSON, example: '{"position":1,"version":1,"type":"RunOpened",…}\n' },
      },
    },
  })
  exportEvents(@Query() query: LogQuery, @Caller() admin: Admin): Promise<CustomReply> {
    return this.exports.events(query, admin);
  }
}
