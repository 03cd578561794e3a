import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { GameSummary } from '#client';
import { siteUrl } from '../../shell/links';
import { addressOf } from '../addresses';
import { Field } from '../ui/forms';
import { Actions, Facts, Note, Panel, type Children } from '../ui/layout';
import { link, usersText } from '../ui/text';
import { useGames, useModes } from './game-picker';

export const GamesView = (): Children => useGames().map((game) => <GameCard {...game} />);

function GameCard(summary: GameSummary): VNode {
  const { slug: game, rulesVersion, minRulesVersion } = summary;
  const [sought, setSought] = useState('');
  const { modes: matches = [], nextCursor } = useModes(summary, sought) ?? {};
  const older = minRulesVersion < rulesVersion ? `, accepted from ${minRulesVersion}` : '';
  const facts = {
    Slug: <code>{game}</code>,
    'Rules version': `${rulesVersion}${older}`,
    'Ranks first': summary.lowerIsBetter ? 'the lowest score' : 'the highest score',
    Tickets: summary.paramsRequired ? 'only from the studio’s server' : 'for any player',
  };
  return (
    <Panel title={summary.name}>
      <Facts of={facts} />
      {summary.hasModes && (
        <Field
          label="Find a mode"
          type="search"
          onInput={(event) => setSought(event.currentTarget.value)}
        />
      )}
      <ul class="modes" aria-label="Modes" hidden={matches.length === 0}>
        {matches.map(({ mode, name, retired }) => (
          <li>
            {link(addressOf('runs', { game, mode }), usersText(name))}
            {retired && ' (retired)'}
          </li>
        ))}
      </ul>
      {nextCursor && <Note>There are more. Type to narrow them.</Note>}
      {sought && matches.length === 0 && <Note>No mode matches.</Note>}
      <Actions>
        {link(addressOf('runs', { game }), 'Runs', 'button')}
        {link(addressOf('stats', { game }), 'Stats', 'button')}
        {link(summary.pageUrl ?? siteUrl(`/games/${game}`), 'Public page', 'button')}
      </Actions>
    </Panel>
  );
}
