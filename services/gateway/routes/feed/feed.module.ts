import { Module } from '@nestjs/common';
import { Feed } from './feed';
import { FeedController } from './feed.controller';

@Module({ controllers: [FeedController], providers: [Feed] })
export class FeedModule {}
