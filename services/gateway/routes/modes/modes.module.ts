import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module';
import { Modes } from './modes';
import { ModesController } from './modes.controller';

@Module({ imports: [GamesModule], controllers: [ModesController], providers: [Modes] })
export class ModesModule {}
