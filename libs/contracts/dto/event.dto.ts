import { ApiSchema } from '@nestjs/swagger';
import { Is, IsOpen, OPTIONAL, TIME, UUID } from './output';

/** What OpenAPI says of every event. TypeScript has the exact union, in events.ts. */
@ApiSchema({ name: 'Event' })
export class EventEnvelope {
  @Is('string', UUID) id!: string;
  @Is('integer', 'In the whole log: from 1, without gaps.') position!: number;
  @Is('string', 'Such as `run:<id>`, `player:<key>`, `game:<slug>` or `bulk:<id>`.')
  stream!: string;
  @Is('integer', 'In its stream.') version!: number;
  @Is('string') type!: string;
  @Is('string', TIME) at!: string;
  @IsOpen('Depends on `type`. Its `v` is the version of its shape.') data!: object;
  @IsOpen('What caused it: the command’s id, the request’s id and the actor.') metadata!: object;
  @Is('boolean', 'Present if its player was erased, and its personal text with them.', OPTIONAL)
  erased?: true;
  @Is(
    'boolean',
    'Present if its seed or log is left out, since the reader is no owner. An open ticket’s `stream` is then `run:withheld`.',
    OPTIONAL,
  )
  withheld?: true;
}
