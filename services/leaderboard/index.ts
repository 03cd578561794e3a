import { Module } from '@nestjs/common';
import { Database } from '#postgres';
import { Host, startMicroservice, type Start } from '#runtime';
import { LeaderboardController } from './leaderboard.controller';
import { Activity } from './projection/activity';
import { Generations } from './projection/generations';
import { Projector } from './projection/projector';
import { Rebuilder } from './projection/rebuilder';
import { Store } from './projection/store';
import { BoardPages } from './reads/board-pages';
import { EntryModel } from './reads/entry-model';
import { PlayerPages } from './reads/player-pages';
import { RunSearch } from './reads/run-search';
import { RunStandings } from './reads/run-standings';

const PROJECTION = [Store, Projector, Activity, Generations, Rebuilder];
const READS = [EntryModel, BoardPages, PlayerPages, RunStandings, RunSearch];

@Module({ controllers: [LeaderboardController], providers: [Database, ...PROJECTION, ...READS] })
class LeaderboardModule {}

export const start: Start = (settings, substitutes = {}) =>
  startMicroservice(new Host('leaderboard', settings, substitutes), LeaderboardModule);
