import { Module } from '@nestjs/common';
import { ModeData } from '#catalogue';
import { Games } from './games';
import { GamesController } from './games.controller';

@Module({
  controllers: [GamesController],
  providers: [Games, ModeData],
  exports: [Games, ModeData],
})
export class GamesModule {}
