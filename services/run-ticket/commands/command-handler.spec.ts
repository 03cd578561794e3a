import { CommandHandler } from './command-handler';

test('a repeat sees all of its first copy, though that committed between two of its reads', async () => {
  const metadata = { commandId: 'c' };
  let reads = 0;
  const read = (stream) => (reads++ === 0 ? [] : [{ stream, metadata }]);
  const store = { readAll: async (streams) => streams.map(read) };
  const decider = { initial: () => [], evolve: (seen, { stream }) => [...seen, stream] };

  const { value } = await new CommandHandler(store).handle(decider, {
    streams: () => ['run', 'attempts'],
    metadata,
  });
  expect(value.state).toEqual(['run', 'attempts']);
  expect(value.events).toHaveLength(2);
});
