import type { Metadata } from './envelope';

/** What an upcaster may change. */
export interface Payload {
  data: Record<string, unknown>;
  metadata: Metadata;
}

/** Turns one version of an event into the next. It need not set `v`. */
export type Upcaster = (older: Payload) => Payload;

/** All that the log knows about one type of event. */
export interface Definition<Data extends { v: number } = Payload['data'] & { v: number }> {
  /** The newest version. A released one may gain an optional field; any other change needs the next. */
  v: Data['v'];
  /** The first turns version 1 into 2, and so on up to `v`. */
  upcasters?: Upcaster[];
  /** Fields that say something about a person, or could. They are stored where an erasure reaches them. */
  personal?: (keyof Data)[];
  /** Fields that only a read of the event's own stream gives: no follower, broadcast or export has them. */
  secret?: (keyof Data)[];
  /** The log then forgets the stream's secrets and, if it is called after a person, its name. */
  endsStream?: true;
  /** The log then forgets the secrets of the stream's events that have the same value in this field. */
  endsPart?: keyof Data;
}

export interface Defined<Data> extends Definition {
  /** Never set: it only carries the type of the event's data. */
  data?: Data;
}

export function defineEvent<Data extends { v: number }>(
  definition: Definition<Data>,
): Defined<Data> {
  return definition as Definition;
}

/** The events of a table of definitions, as a union. */
export type EventsOf<Table, Type extends keyof Table = keyof Table> = {
  [T in Type]: { type: T; data: Table[T] extends Defined<infer Data> ? Data : never };
}[Type];
