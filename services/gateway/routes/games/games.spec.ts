import { GATEWAY_WAITS } from '#contracts';
import { Unavailable } from '#messaging';
import { Deadlines } from '../../http/deadline';
import { Boards } from '../boards/boards';
import { Games } from './games';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('a lane’s read has one deadline, though it must first ask about its level', async () => {
  const request = (_name, _body, { withinMs = 4000 } = {}) =>
    new Promise((_, reject) => setTimeout(reject, withinMs, new Unavailable('silence')));
  const [bus, deadlines] = [{ request }, new Deadlines()];
  const game = { slug: 'racing', modes: [], rulesVersion: 1, rules: { 1: {} } };
  const games = new Games(bus, { find: () => game, hasMode: () => false }, {}, deadlines);
  const boards = new Boards(bus, deadlines, games);
  const query = boards.aroundQuery({ game: 'racing', mode: 'a level' });
  const refused = jest.fn();
  boards.around({ ...query, player: 'a' }).catch(refused);

  await jest.advanceTimersByTimeAsync(GATEWAY_WAITS.effectMs + 100);
  expect(refused).not.toHaveBeenCalled();
  await jest.advanceTimersByTimeAsync(5900 - GATEWAY_WAITS.effectMs);
  expect(refused).toHaveBeenCalledWith(expect.any(Unavailable));
});
