import { Unavailable } from '#messaging';

let waiting = 0;
let last: Promise<unknown> = Promise.resolve();

/** Builds one board at a time, of the kinds that there are thousands of to ask for. Each takes memory. */
export function inTurn(
  build: () => Promise<void>,
  { waitingBoards }: { waitingBoards: number },
): Promise<void> {
  if (waiting >= waitingBoards) throw new Unavailable('too many filtered boards are being built');
  waiting++;
  const built = last.then(build).finally(() => waiting--);
  last = built.catch(() => undefined);
  return built;
}
