import { ApiExtraModels, ApiProperty, getSchemaPath } from '@nestjs/swagger';
import { IsArray, IsIn, IsInt, IsString, Matches, Min } from 'class-validator';
import { FEED_LIMITS, LIMITS } from '../limits';
import { FEED_TYPES, type FeedEvent, type FeedType } from '../public-events';
import { ToIntAtMost } from './conversions';
import { mustBe, Optional, PageSize } from './fields';
import { Is } from './output';
import { FEED_DATA } from './public-events.dto';

const { longestWaitS } = FEED_LIMITS;
/** A position, and in a `next` also the fingerprint of the event that was there. */
const PLACE = /^\d{1,15}(-\d{1,10})?$/;

export class FeedQuery {
  @Optional('The last page’s `next`, or a position, such as a snapshot’s. 0 is the start.', {
    default: '0',
    pattern: PLACE.source,
  })
  @IsString()
  @Matches(PLACE, mustBe('a position, or the next of a page'))
  after?: string | number;
  @Optional('By default all.')
  @IsArray()
  @IsIn(FEED_TYPES, { each: true })
  types?: readonly FeedType[];
  @Optional(
    `Seconds to wait for an event, if there is none yet. More than ${longestWaitS} means ${longestWaitS}.`,
    { default: 0 },
  )
  @ToIntAtMost(longestWaitS)
  @IsInt()
  @Min(0)
  wait?: number;
  @PageSize(
    'Events on the page, which may go over so as to end with a whole position.',
    LIMITS.eventPage,
    LIMITS.eventPage,
  )
  limit?: number;
}

/** The JSON Schema of one type's CloudEvent. */
export function feedEventSchema(type: FeedType): object {
  const properties = {
    specversion: { type: 'string', const: '1.0' },
    id: { type: 'string', description: 'The same whenever and however this event is sent.' },
    source: { type: 'string' },
    type: { type: 'string', const: type },
    time: { type: 'string', format: 'date-time' },
    position: { type: 'integer', description: 'In the log. Two events may share one.' },
    data: { $ref: getSchemaPath(FEED_DATA[type]) },
  };
  return { title: type, type: 'object', properties, required: Object.keys(properties) };
}

@ApiExtraModels(...Object.values(FEED_DATA))
export class FeedPage<Types extends FeedType = FeedType> {
  @ApiProperty({
    description: 'In the log’s order.',
    type: 'array',
    items: { oneOf: FEED_TYPES.map(feedEventSchema) },
  })
  events!: FeedEvent<Types>[];
  @Is('string', 'Send it as `after`, even if the page is empty.') next!: string;
}
