import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { GameSummary } from '#client';
import { formatNumber } from '../../shell/format';
import { siteUrl } from '../../shell/links';
import { addressOf } from '../addresses';
import { Field } from '../ui/forms';
import { Actions, Facts, Note, Panel, type Children } from '../ui/layout';
import { link, usersText } from '../ui/text';
import { modesLike, SHOWN_MODES, useGames } from './game-picker';

export const GamesView = (): Children => useGames().map((game) => <GameCard {...game} />);

function GameCard(summary: GameSummary): VNode {
  const { slug: game, rulesVersion, minRulesVersion, modes } = summary;
  const [sought, setSought] = useState('');
  const matches = modesLike(modes, sought);
  const unshown = matches.length - SHOWN_MODES;
  const older = minRulesVersion < rulesVersion ? `, accepted from ${minRulesVersion}` : '';
  const facts = {
    Slug: <code>{game}</code>,
    'Rules version': `${rulesVersion}${older}`,
    'Ranks first': summary.lowerIsBetter ? 'the lowest score' : 'the highest score',
    Modes: modes.length > 0 ? formatNumber(modes.length) : 'none',
  };
  return (
    <Panel title={summary.name}>
      <Facts of={facts} />
      {modes.length > SHOWN_MODES && (
        <Field
          label="Find a mode"
          type="search"
          onInput={(event) => setSought(event.currentTarget.value)}
        />
      )}
      <ul class="modes" aria-label="Modes" hidden={matches.length === 0}>
        {matches.slice(0, SHOWN_MODES).map((mode) => (
          <li>{link(addressOf('runs', { game, mode }), usersText(mode))}</li>
        ))}
      </ul>
      {unshown > 0 && <Note>And {formatNumber(unshown)} more. Type to narrow them.</Note>}
      {sought && matches.length === 0 && <Note>No mode matches.</Note>}
      <Actions>
        {link(addressOf('runs', { game }), 'Runs', 'button')}
        {link(addressOf('stats', { game }), 'Stats', 'button')}
        {link(summary.pageUrl ?? siteUrl(`/games/${game}`), 'Public page', 'button')}
      </Actions>
    </Panel>
  );
}
