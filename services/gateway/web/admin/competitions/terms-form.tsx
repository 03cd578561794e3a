import { DateTime, IANAZone } from 'luxon';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Competition, NewCompetition, Overview } from '#client';
import { LIMITS } from '#contracts';
import { carryOut } from '../acts/outcomes';
import type { Query } from '../addresses';
import { GameSelect, useGames } from '../games/game-picker';
import { actor, admin, explain } from '../session';
import { Check, Field, FILLED, Form, Labelled, Select } from '../ui/forms';
import { Controls, Note } from '../ui/layout';

type Terms = Omit<NewCompetition, 'slug'>;

const MINUTE_MS = 60_000;
const WALL_CLOCK = "yyyy-MM-dd'T'HH:mm";
const ZONES = ['UTC', ...Intl.supportedValuesOf('timeZone')];
const REPEATS = { '': 'Never', day: 'Every day', week: 'Every week' };
const SEEDS = { shared: 'Shared by all', 'per-run': 'New for each run' };
/** By the API's names for them. */
const LABELS = {
  slug: 'Slug',
  name: 'Name',
  modes: 'Modes',
  timeZone: 'Time zone',
  opensAt: 'Opens',
  closesAt: 'Closes',
  attempts: 'Attempts',
  attemptTtlMs: 'Minutes for an attempt',
  pace: 'Only live runs count',
};
const field = (name: keyof typeof LABELS) => ({ name, label: LABELS[name] });

/** A refusal begins with the field that it is about, and may name another. */
const inFormsWords = (refusal: string): string =>
  refusal.replace(/^\w+|\b[a-z]+[A-Z]\w+/g, (word) =>
    Object.hasOwn(LABELS, word) ? `“${LABELS[word as keyof typeof LABELS]}”` : word,
  );

const onClock = (at: string, zone: string): string =>
  DateTime.fromISO(at, { zone }).toFormat(WALL_CLOCK);

/** A blank is null, which takes a term away. Times are typed as the zone's clocks show them. */
function termsIn(typed: Query, known?: Competition): Terms {
  const timeZone = typed.timeZone!.replaceAll(' ', '_');
  if (!IANAZone.isValidZone(timeZone))
    throw new RangeError('Choose a time zone from the list, such as Europe/Stockholm.');
  const [opensAt, closesAt] = (['opensAt', 'closesAt'] as const).map((name) => {
    // An unedited time keeps its seconds, and its offset in the hour that daylight saving repeats.
    const isKept = known?.timeZone === timeZone && onClock(known[name], timeZone) === typed[name];
    return isKept ? known[name] : typed[name]!;
  });
  return {
    ...{ name: typed.name ?? known?.slug, game: typed.game!, timeZone, opensAt, closesAt },
    modes: typed.modes?.split('\n').flatMap((line) => line.trim() || []) ?? null,
    repeat: (typed.repeat as Terms['repeat']) ?? null,
    seed: typed.seed as Terms['seed'],
    attempts: Number(typed.attempts) || null,
    attemptTtlMs: Math.round(Number(typed.attemptTtlMs) * MINUTE_MS) || null,
    guests: 'guests' in typed,
    pace: typed.pace ? 'live' : null,
    finalize: typed.manual ? 'manual' : 'auto',
  };
}

/** The API takes these, but nobody could ever enter. */
function assertOpenToSome({ closesAt, timeZone, repeat, guests }: Terms, server: Overview): void {
  if (!repeat && DateTime.fromISO(closesAt, { zone: timeZone }).toMillis() <= Date.parse(server.at))
    throw new RangeError('“Closes” is in the past, so nobody could enter.');
  if (!guests && !server.studioSignIn)
    throw new RangeError('This server has only guests, so nobody could enter without them.');
}

function typedFor(known: Competition): Query {
  const { name, game, timeZone, repeat, seed, pace, attemptTtlMs } = known;
  const [opensAt, closesAt] = [known.opensAt, known.closesAt].map((at) => onClock(at, timeZone));
  return {
    ...{ name, game, timeZone, opensAt, closesAt, repeat, seed, pace },
    attempts: known.attempts?.toString(),
    attemptTtlMs: attemptTtlMs ? String(attemptTtlMs / MINUTE_MS) : '',
    guests: known.guests ? 'on' : '',
    manual: known.finalize === 'manual' ? 'on' : '',
  };
}

/** It changes `known` or, without that, makes a new competition. */
export function TermsForm(props: { known?: Competition; onCreated?: () => void }): VNode {
  const { known, onCreated } = props;
  const games = useGames();
  const initial = known ? typedFor(known) : { timeZone: DateTime.local().zoneName, guests: 'on' };
  const [game, setGame] = useState(known?.game ?? games[0].slug);
  const { hasModes, modes = [], live = false } = games.find(({ slug }) => slug === game) ?? {};
  const verb = known ? 'Save changes' : 'Create competition';

  async function submit(typed: Query): Promise<void> {
    const terms = { ...termsIn(typed, known), actor: actor() };
    assertOpenToSome(terms, await admin().overview());
    await carryOut(verb, async (options) => {
      if (known) await admin().competitions.change(known.slug, terms, options);
      else await admin().competitions.create({ ...terms, slug: typed.slug! }, options);
      onCreated?.();
      return `The competition is ${known ? 'changed' : 'created'}.`;
    }).catch((error: unknown) => {
      throw new RangeError(inFormsWords(explain(error)));
    });
  }

  const modeList = { required: true, defaultValue: known?.modes?.join('\n') };
  const minutes = { min: 0, max: LIMITS.attemptTtlMs / MINUTE_MS, step: 'any' };
  return (
    <Form verb={verb} initial={initial} submit={submit}>
      <Controls>
        {!known && (
          <Field {...field('slug')} {...FILLED} placeholder="spring-cup" autocapitalize="none" />
        )}
        <Field {...field('name')} placeholder="The slug" />
        <GameSelect onChange={({ value }) => setGame(value)} />
      </Controls>
      {hasModes && (
        <Labelled
          label="Modes, one a line, which rounds take in turn"
          control={(id) => <textarea id={id} name="modes" placeholder={modes[0]} {...modeList} />}
        />
      )}
      <Controls>
        <Field {...field('timeZone')} {...FILLED} hints={ZONES} />
        <Field {...field('opensAt')} type="datetime-local" required />
        <Field {...field('closesAt')} type="datetime-local" required />
        <Select label="Repeats" name="repeat" choices={REPEATS} />
      </Controls>
      <Controls>
        <Select label="Seed" name="seed" choices={SEEDS} />
        <Field {...field('attempts')} type="number" min={1} placeholder="No limit" />
        <Field {...field('attemptTtlMs')} type="number" {...minutes} placeholder="No limit" />
      </Controls>
      <div class="checks">
        <Check label="Guests may enter" name="guests" />
        <Check {...field('pace')} disabled={!live} />
        <Check label="Hold for review" name="manual" />
      </div>
      <Note>
        A shared seed can be rehearsed. For prizes, choose a new one for each run, and hold the
        standings for review.
      </Note>
    </Form>
  );
}
