/** The admin API, as types only. See api.ts. */
export type * from './dto/check.dto';
export type * from './dto/disk.dto';
export type { FeedPage, FeedQuery } from './dto/feed.dto';
export type * from './dto/inspection.dto';
export type * from './dto/moderation.dto';
export type * from './dto/names.dto';
export type * from './dto/organising.dto';
export type * from './dto/overview.dto';
export type * from './dto/public-events.dto';
export type * from './dto/review.dto';
export type * from './dto/stats.dto';
export type * from './dto/webhooks.dto';
