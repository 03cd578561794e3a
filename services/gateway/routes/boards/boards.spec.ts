import { GATEWAY_WAITS } from '#contracts';
import { Unavailable } from '#messaging';
import { Deadlines } from '../../http/deadline';
import { Games } from '../games/games';
import { Boards } from './boards';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const level = { game: 'racing', mode: 'a level', name: 'ann' };

function boardsWhileAllIsSilent() {
  const request = (_name, _body, { withinMs = 4000 } = {}) =>
    new Promise((_, reject) => setTimeout(reject, withinMs, new Unavailable('silence')));
  const game = { slug: 'racing', modes: [], rulesVersion: 1, rules: { 1: {} } };
  const games = new Games({ request }, { find: () => game, hasMode: () => false }, {});
  return new Boards({ request }, new Deadlines(), games, { runTimed: (_job, ask) => ask() });
}

test.each([
  ['around a player', (boards) => boards.around({ ...boards.aroundQuery(level), player: 'ann' })],
  ['of a player', (boards) => boards.playerPage(level)],
  ['of podiums', (boards) => boards.podiums(level)],
])('a read %s has one deadline, though it must first ask about its level', async (_, read) => {
  const refused = jest.fn();
  read(boardsWhileAllIsSilent()).catch(refused);

  await jest.advanceTimersByTimeAsync(GATEWAY_WAITS.effectMs + 100);
  expect(refused).not.toHaveBeenCalled();
  await jest.advanceTimersByTimeAsync(5900 - GATEWAY_WAITS.effectMs);
  expect(refused).toHaveBeenCalledWith(expect.any(Unavailable));
});
