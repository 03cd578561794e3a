import { GATEWAY_WAITS } from '#contracts';
import { Unavailable } from '#messaging';
import { Deadlines } from '../../http/deadline';
import { Accounts } from '../accounts/accounts';
import { RunFinder } from '../admin/run-finder';
import { Boards } from '../boards/boards';
import { Games } from './games';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const level = { game: 'racing', mode: 'a level', name: 'ann' };

function whileAllIsSilent() {
  const request = (_name, _body, { withinMs = 4000 } = {}) =>
    new Promise((_, reject) => setTimeout(reject, withinMs, new Unavailable('silence')));
  const [bus, deadlines] = [{ request }, new Deadlines()];
  const game = { slug: 'racing', modes: [], rulesVersion: 1, rules: { 1: {} } };
  const games = new Games(bus, { find: () => game, hasMode: () => false }, {}, deadlines);
  const queue = { runTimed: (_job, ask) => ask() };
  return {
    boards: new Boards(bus, deadlines, games, queue),
    accounts: new Accounts(bus, deadlines, queue, games),
    finder: new RunFinder(bus, games, deadlines),
  };
}

test.each([
  ['around a player', ({ boards }) => boards.around({ ...boards.aroundQuery(level), player: 'a' })],
  ['of a player', ({ boards }) => boards.playerPage(level)],
  ['of podiums', ({ boards }) => boards.podiums(level)],
  ['of one’s own runs', ({ accounts }) => accounts.runs({ playerId: 'a' }, level)],
  ['of a moderator’s search', ({ finder }) => finder.search(level)],
  ['of a search by subject', ({ finder }) => finder.search({ ...level, subject: 'a' })],
])('a read %s has one deadline, though it must first ask about its level', async (_, read) => {
  const refused = jest.fn();
  read(whileAllIsSilent()).catch(refused);

  await jest.advanceTimersByTimeAsync(GATEWAY_WAITS.effectMs + 100);
  expect(refused).not.toHaveBeenCalled();
  await jest.advanceTimersByTimeAsync(5900 - GATEWAY_WAITS.effectMs);
  expect(refused).toHaveBeenCalledWith(expect.any(Unavailable));
});
