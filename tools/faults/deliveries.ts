/** The checks on what the webhook's receiver was sent. */
import { runIdOf, type PublishedEvent, type WebhookMessage } from '#contracts';
import { game as hurdles } from './hurdles';
import type { Ledger } from './ledger';
import type { Post } from './subscriber';

export interface WrongDeliveries {
  missingDeliveries: string[];
  falseDeliveries: string[];
  unstableIds: string[];
}

const RUN_NEWS = {
  RunVerified: 'run.verified',
  RunFlagged: 'run.flagged',
  RunDisqualified: 'run.disqualified',
  RunReinstated: 'run.reinstated',
};
const ROUND_NEWS = {
  RoundOpened: 'competition.opened',
  RoundFinalized: 'competition.final',
  RoundAmended: 'competition.amended',
};

export function wrongDeliveries(
  ledger: Ledger,
  log: PublishedEvent[],
  posts: Post[],
): WrongDeliveries {
  const news = log.flatMap((event) => newsOf(event, ledger) ?? []);
  const happened = new Set(news.map(({ name }) => name));
  const found: WrongDeliveries = { missingDeliveries: [], falseDeliveries: [], unstableIds: [] };
  const accepted = new Set<string>();
  const [idOf, nameOf] = [new Map<string, string>(), new Map<string, string>()];

  for (const post of posts) {
    const { id, message } = post;
    if (!message) {
      found.falseDeliveries.push(`${id} has a wrong signature`);
      continue;
    }
    const name = nameOfMessage(message);
    if (post.accepted) accepted.add(name);
    // The log does not say which runs broke a record.
    if (message.type !== 'record.broken' && !happened.has(name)) found.falseDeliveries.push(name);
    if ((idOf.get(name) ?? id) !== id) found.unstableIds.push(`${name} has two ids`);
    if ((nameOf.get(id) ?? name) !== name) found.unstableIds.push(`${id} has two messages`);
    idOf.set(name, id);
    nameOf.set(id, name);
  }
  found.missingDeliveries = news
    .filter(({ name, mayBeDropped }) => !mayBeDropped && !accepted.has(name))
    .map(({ name }) => name);
  return found;
}

/** The message that an event calls for. Its name is its type, what it is about and its time. */
function newsOf(
  event: PublishedEvent,
  { runs }: Ledger,
): { name: string; mayBeDropped?: boolean } | undefined {
  const { type, data, stream, at } = event;
  switch (type) {
    case 'RunVerified':
    case 'RunFlagged':
    case 'RunDisqualified':
    case 'RunReinstated': {
      const run = runs.get(runIdOf(stream));
      if (run?.game !== hurdles.slug) return undefined;
      const name = `${RUN_NEWS[type]} ${run.runId} ${at}`;
      return { name, mayBeDropped: run.player.erased };
    }
    case 'RoundOpened':
    case 'RoundFinalized':
    case 'RoundAmended':
      return { name: `${ROUND_NEWS[type]} ${data.competition} ${at}` };
    case 'PlayerBanned':
      return { name: `player.banned ${data.name} ${at}` };
    case 'PlayerUnbanned':
      return { name: `player.unbanned ${data.name} ${at}` };
    case 'PlayerRenamed':
      return { name: `player.renamed ${data.playerId} ${at}`, mayBeDropped: event.erased };
    case 'PlayerErased':
      return { name: `player.erased ${data.playerId ?? data.runId} ${at}` };
    default:
      return undefined;
  }
}

function nameOfMessage(message: WebhookMessage): string {
  return `${message.type} ${subjectOf(message)} ${message.timestamp}`;
}

function subjectOf({ type, data }: WebhookMessage): string | undefined {
  if (type === 'player.erased') return data.playerId ?? data.runIds[0];
  if (type === 'player.banned' || type === 'player.unbanned') return data.name;
  if (type === 'player.renamed') return data.playerId!;
  if (type === 'webhook.test') return data.webhookId;
  return 'runId' in data ? data.runId : data.competition;
}
