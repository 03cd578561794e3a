/** What the bots of the test kit and the command line must ask the server about a game's modes. */
import type { CallOptions, Client, Ticket } from '#client';

export async function firstMode(client: Client, game: string): Promise<string | undefined> {
  return (await client.modes(game, { limit: 1 })).modes.at(0)?.mode;
}

export async function modeDataOf(
  client: Client,
  { game, mode, modeHash }: Ticket,
  options?: CallOptions,
): Promise<unknown> {
  return modeHash && (await client.mode(game, mode!, options)).data;
}
