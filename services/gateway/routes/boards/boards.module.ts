import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module';
import { BoardCache } from './board-cache';
import { BoardLane } from './board-lane';
import { Boards } from './boards';
import { BoardsController } from './boards.controller';
import { LiveBoards } from './live-boards';
import { Snapshots } from './snapshots';

@Module({
  imports: [GamesModule],
  controllers: [BoardsController],
  providers: [BoardCache, BoardLane, Boards, LiveBoards, Snapshots],
  exports: [Boards, Snapshots],
})
export class BoardsModule {}
