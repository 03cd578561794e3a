import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module';
import { FramesController } from './frames.controller';
import { PagesController } from './pages.controller';

@Module({ imports: [GamesModule], controllers: [PagesController, FramesController] })
export class PagesModule {}
