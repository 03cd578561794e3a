import fc from 'fast-check';
import { englishDataset, englishRecommendedTransformers, RegExpMatcher } from 'obscenity';
import { listedWord } from './listed-words';
import { NameFilter, neutralNameOf } from './name-filter';
import { isSuspect } from './suspect';

const filterWith = (rules = {}) =>
  new NameFilter({ allowed: [], refused: [], names: [], ...rules });
const listOf = (text) => text.split(/,\s+/);

test('ordinary names of places and people pass', () => {
  const names = listOf(`Slutsky, Pornchai, Siriporn,
    Scunthorpe, Penistone, Sussex, Clitheroe, Cockburn, Hancock, Dickinson, Cummings,
    Dick Van Dyke, Cassandra, Titus, Nigel, Niger, Nigeria, Montenegro, Río Negro, Analía, Annalena,
    Assunção, Assomption, Fagersta, Făgăraș, György, Hanuš, Vodička, Wankel, Liebich, Turda, Hîncești,
    Cumhur, Fukuoka, Fukuda, Yamashita, Shitara, Harshit, Tanushree, Fu Shan, Ngọc Bích, Phúc,
    Airlangga, Terengganu, Kikelomo, Dildora, Semenov, Гліб, Μιχαηλίδης, 田中太郎, محمد, Assassin,
    Player 455, Bot 717, a55, p15590, Player 8b00b1e5, anon`);
  const filter = filterWith();
  expect(names.filter((name) => filter.refuses(name))).toEqual([]);
});

test('slurs and obscenities do not, however they are spelt', () => {
  const names =
    listOf(`fuck, FuCk you, xXfuckerXx, fück, ｆｕｃｋ, fuсk, f u c k, f.u.c.k, fu\u200bck,
    \u202ekcuf, fuuuck, sh1t, shiiittt, bullshit, Shithead, a$$hole, big_ass, BigDick, dick69, cunt,
    bitch, n1gger, nigga, faggot, f4g, kikes, retard, wanker, rapist, cocksucker`);
  const filter = filterWith();
  expect(names.filter((name) => !filter.refuses(name))).toEqual([]);
  expect(names.filter((name) => new NameFilter().refuses(name))).toEqual([]);
});

test.each([
  ['Gr1efer', true],
  ['MegaCorp', true],
  ['ДУРАК 7', true],
  ['c++', true],
  ['Grieferson', false],
  ['Dick Smith', false],
  ['Dick Smith, fucker', true],
  ['cc', false],
])('with an admin’s words, %s is refused: %s', (name, isRefused) => {
  const refused = ['griefer', 'mega corp', 'дурак', 'c++'];
  expect(filterWith({ allowed: ['grieferson', 'dick'], refused }).refuses(name)).toBe(isRefused);
});

test.each(
  listOf(`KikeGarcia, Kike10, Moby_Dick, Dick1985, Dick Smith, ScunThorpe, A.S.S. (UK), Kiké Sánchez,
    Pom, Straße Dick`),
)('%s passes once it is allowed as a word, and excuses nothing beside it', (name) => {
  const refused = ['thorpe', 'porn'];
  expect(filterWith({ refused }).refuses(name)).toBe(true);
  const filter = filterWith({ refused, allowed: [listedWord(name)] });
  for (const each of [name, `${name} 7`, `Mr ${name}`]) expect(filter.refuses(each)).toBe(false);
  for (const word of ['dick', 'kike', 'ass', 'thorpe', 'porn'])
    expect([word, filter.refuses(`${name} ${word}`)]).toEqual([word, true]);
});

test.each([
  ['Annazi', 'anna', true],
  ['Kung fucker', 'kung fu', true],
  ['Moby Dickens Dickhead', 'moby dick', true],
  ['Kikelomo k1ke', 'kike', true],
  ['Annazir', 'anna, nazir', false],
  ['john dick smith', 'john d, dick smith', false],
  ['Al_Nazir', 'al-nazir', false],
  ['AlNazir', 'al nazir', false],
])('%s, with %s allowed, is refused: %s', (name, allowed, isRefused) => {
  expect(filterWith({ refused: ['nazi'], allowed: listOf(allowed) }).refuses(name)).toBe(isRefused);
});

test('a name is allowed for one player alone', () => {
  const filter = filterWith({ names: [{ player: 'ID-1', name: 'Kike' }] });
  expect(filter.shown('ID-1', 'KIKE')).toBe('KIKE');
  expect(filter.shown('ID-1', 'fuck')).toBe(neutralNameOf('ID-1'));
  expect(filter.shown('kike', 'Kike')).toBe(neutralNameOf('kike'));
});

test('no text is cleared in which the library finds something', () => {
  const { blacklistedTerms } = englishDataset.build();
  const matcher = new RegExpMatcher({ blacklistedTerms, ...englishRecommendedTransformers });
  const spelt = (node) =>
    node.childNode
      ? fc.oneof(fc.constant(''), spelt(node.childNode))
      : node.chars
        ? fc.constant(String.fromCodePoint(...node.chars))
        : fc.constantFrom('x', '😀');
  const disguise = fc.constantFrom(['a', '4'], ['s', '$'], ['c', 'с'], ['i', 'III'], ['', '']);
  let found = 0;
  for (const { pattern } of blacklistedTerms)
    for (const [[plain, hidden], ...parts] of fc.sample(
      fc.tuple(disguise, ...pattern.nodes.map(spelt)),
      { seed: 1, numRuns: 10 },
    )) {
      const text = parts.join('').replace(plain, hidden);
      if (!matcher.hasMatch(text)) continue;
      found++;
      expect([text, isSuspect(text)]).toEqual([text, true]);
    }
  expect(found).toBeGreaterThan(500);
  expect(isSuspect('Marguerite')).toBe(false);
});
