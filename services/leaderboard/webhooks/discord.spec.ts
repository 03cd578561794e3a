import { defused, discordBody } from './discord';

const asShown = (text) => text.replace(/\\([^\dA-Za-z\s])/g, '$1').replaceAll('\u200b', '');

test.each([
  '@everyone',
  '@here <@1> <@&2> <#3>',
  '**a** _b_ ~~c~~ ||d||',
  '`a` ```b```',
  '# a',
  '> a',
  '-# a',
  '[a](https://b.c)',
  'discord.gg/abc',
  ':smile: <t:1:R>',
  'a\\*b\\',
  'Åsa 李 🙂',
])('%s is shown as it is, and does nothing', (name) => {
  const text = defused(name);
  expect(asShown(text)).toBe(name);
  expect(text.replace(/\\./g, '')).not.toMatch(/[\\*_~|`#>[\]()<@:/-]/);
  expect(text).not.toMatch(/@[a-z\d]|:\\?\/|\.[a-z]/);
});

test('a text cannot start a line', () => {
  expect(defused('a\nb\u2028c')).toBe('a b c');
});

test('the longest message fits Discord, and may mention nobody', () => {
  const name = '.'.repeat(500);
  const top = Array.from({ length: 10 }, (_, n) => ({ rank: n + 1, name, score: 2 ** 53 }));
  const body = discordBody({ type: 'competition.final', data: { name, round: 1, top } });
  expect(body.content.length).toBeLessThanOrEqual(2000);
  expect(body.allowed_mentions).toEqual({ parse: [] });
});
