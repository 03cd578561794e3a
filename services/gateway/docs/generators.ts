/** Keeps types that are generated from the OpenAPI document from refusing what the server takes or gives. */
import type { OpenAPIObject } from '@nestjs/swagger';
import { GAMES, type Game } from '#games';
import { canStep } from '../routes/games/game-list';

interface Schema {
  type?: string;
  description?: string;
  default?: unknown;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: unknown;
}

/** Those that have fields of each game's own. */
const GAMES_OWN = ['Row', 'SnapshotRow', 'Entry', 'RecentRun', 'RunResult'];

const fields = (type: string, names: string): Record<string, Schema> =>
  Object.fromEntries(names.split(' ').map((name) => [name, { type }]));
const withAtLeast = (properties: Record<string, Schema>): Schema => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: true,
});

const TIDEHOOK_OBSERVATION = withAtLeast({
  ...fields('string', 'status'),
  ...fields('integer', 'tick score chain'),
  ...fields('number', 'bestHeight waterY draught'),
  ...fields('boolean', 'wouldGrab releaseWouldBeClean'),
  body: withAtLeast(fields('number', 'x y vx vy')),
});

export function fitForGenerators({ components }: OpenAPIObject, games: readonly Game[]): void {
  const schemas = components!.schemas as Record<string, Schema>;
  for (const field of Object.values(schemas).flatMap(({ properties = {} }) =>
    Object.values(properties),
  )) {
    // A field with a default would be taken for one that is always there.
    if ('default' in field) {
      field.description += ` By default \`${String(field.default)}\`.`;
      delete field.default;
    }
    // An object that says nothing of its members would be taken for one that has none.
    const value = field.items ?? field;
    if (value.type === 'object') value.additionalProperties ??= true;
  }

  const outside = games.filter(({ slug }) => !GAMES.some((builtIn) => builtIn.slug === slug));
  if (outside.length > 0) for (const name of GAMES_OWN) schemas[name].additionalProperties = true;
  if (outside.some(canStep)) return;
  for (const name of ['Step', 'FirstStep'])
    Object.assign(schemas[name].properties!.observation, TIDEHOOK_OBSERVATION);
}
