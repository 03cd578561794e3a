import type { Command } from 'commander';
import { wholeFrom } from '../arguments';
import { table } from '../output';
import { outputOf, sessionOf } from '../session';
import { act, actCommand, describeReceipt } from './acts';
import { chosenPlayer, withPlayerChoice } from './players';

const DECISIONS = [
  ['allow', "show a player's present name, whatever the filter says"],
  ['disallow', "leave a player's name to the filter again"],
] as const;
const MOVES = [
  ['allow-words', 'allowed', 'let nothing inside these words count against a name'],
  ['refuse-words', 'refused', 'refuse these words anywhere in a name'],
  ['remove-words', 'neither', 'take these words off both lists'],
] as const;

export function addNameCommands(admin: Command): void {
  const names = admin.command('names').description('review the name filter, and keep its words');

  names
    .command('hidden')
    .description('show the players whose names the public does not see')
    .option('--before <position>', 'start before this position', wholeFrom(1))
    .action(async (query: { before?: number }, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      out.result(await client.admin.names.hidden(query), ({ players, nextBefore }) => {
        const rows = players.map(({ shownAs, playerId, name }) => [shownAs, playerId, name]);
        const more = nextBefore ? `\nThere may be more: add --before ${nextBefore}` : '';
        return table(['shown as', 'account', 'name'], rows) + more;
      });
    });

  for (const [name, description] of DECISIONS) {
    withPlayerChoice(actCommand(names, name).description(description)).action(
      async (_name, _options, command: Command) => {
        const player = chosenPlayer(command);
        const receipt = await act(command, (client, ...rest) =>
          client.names[name](player, ...rest),
        );
        outputOf(command).result(receipt, describeReceipt);
      },
    );
  }

  names
    .command('words')
    .description('show the allowed and the refused words')
    .action(async (_options, command: Command) => {
      const { client, out } = sessionOf(command, 'admin');
      const lists = await client.admin.names.words();
      if (!lists.enabled) out.note('NAME_FILTER is off, so every name is shown.');
      const rows = (['allowed', 'refused'] as const).flatMap((list) =>
        lists[list].map((word) => [list, word]),
      );
      out.result(lists, () => table(['list', 'word'], rows));
    });

  for (const [name, list, description] of MOVES) {
    actCommand(names, name, 'optional')
      .description(description)
      .argument('<words...>')
      .action(async (words: string[], _options, command: Command) => {
        const receipt = await act(command, (client, grounds, options) =>
          client.names.listWords({ words, list, ...grounds }, options),
        );
        outputOf(command).result(receipt, describeReceipt);
      });
  }
}
