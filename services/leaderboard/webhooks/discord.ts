import {
  formatScore,
  WEBHOOK_LIMITS,
  type AnnouncedStandings,
  type WebhookMessage,
} from '#contracts';
import type { ScoreFormat } from '#games';

/** Discord's message flag that stops previews of links. */
const SUPPRESS_EMBEDS = 1 << 2;
const ZERO_WIDTH_SPACE = '\u200b';
const WINNERS = 3;

type Print = (score: number | null) => string;

/** `format` is that of the message's game. */
export function discordBody(message: WebhookMessage, format?: ScoreFormat): object {
  const safe =
    typeof format === 'object' ? { ...format, unit: defused(format.unit ?? '') } : format;
  const print: Print = (score) =>
    score === null ? 'no score' : safe ? formatScore(score, safe) : String(score);
  return {
    content: sentence(message, print),
    allowed_mentions: { parse: [] },
    flags: SUPPRESS_EMBEDS,
  };
}

/** Someone else's text, such that Discord shows it as it is: no markup, mention, link or emoji code. */
export function defused(text: string): string {
  const characters = [...text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, ' ')];
  const most = WEBHOOK_LIMITS.discordTextLength;
  return (
    (characters.slice(0, most).join('') + (characters.length > most ? '…' : ''))
      // A backslash before any ASCII punctuation is hidden, whether or not that is markup today.
      .replace(/[!-/:-@[-`{-~]/g, '\\$&')
      // Invitations and `@everyone` are found in the raw text, where backslashes do not count.
      .replace(/[@.:](?=\S)/g, `$&${ZERO_WIDTH_SPACE}`)
  );
}

function sentence({ type, data }: WebhookMessage, print: Print): string {
  switch (type) {
    case 'run.verified':
      return `${who(data)} scored ${print(data.score)} in ${course(data)}.`;
    case 'run.flagged':
      return `A run by ${who(data)} in ${course(data)} was flagged: ${defused(data.flags.join(' '))}.`;
    case 'run.rescored':
      return `A run by ${who(data)} in ${course(data)} went from ${print(data.previousScore)} to ${print(data.score)}.`;
    case 'run.disqualified':
      return `A run by ${who(data)} in ${course(data)} was disqualified.`;
    case 'run.reinstated':
      return `A run by ${who(data)} in ${course(data)} was reinstated.`;
    case 'record.broken':
      return `New record in ${course(data)}: ${who(data)} scored ${print(data.score)}, beating ${print(data.previous.score)} by ${who(data.previous)}.`;
    case 'competition.opened':
      // Discord shows `<t:…>` in each reader's own time zone.
      return `${round(data)} is open until <t:${Math.floor(Date.parse(data.closesAt) / 1000)}:f>.`;
    case 'competition.final':
      return `${round(data)} is final.${winners(data, print)}`;
    case 'competition.amended':
      return `${round(data)} has amended standings.${winners(data, print)}`;
    case 'player.banned':
      return `${who(data)} was banned.`;
    case 'player.unbanned':
      return `${who(data)} is no longer banned.`;
    case 'player.renamed':
      return `A player is now called ${who(data)}.`;
    case 'player.erased':
      return 'A player was erased.';
    case 'webhook.test':
      return 'This is a test from Replayboard.';
  }
}

function who({ name }: { name: string | null }): string {
  return name === null ? 'an erased player' : defused(name);
}

function course({ game, mode }: { game: string; mode?: string }): string {
  return mode === undefined ? defused(game) : `${defused(game)} (${defused(mode)})`;
}

function round(of: { name: string; round: number }): string {
  return `Round ${of.round} of ${defused(of.name)}`;
}

function winners({ top }: AnnouncedStandings, print: Print): string {
  if (top.length === 0) return ' Nobody is ranked.';
  const lines = top
    .slice(0, WINNERS)
    .map((run) => `\n#${run.rank} ${who(run)}: ${print(run.score)}`);
  return lines.join('');
}
