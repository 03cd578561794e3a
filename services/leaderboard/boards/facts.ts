import { NameFilter } from '#names';
import { KeyNumbers, mayHold, NumberMap, Texts, withRoom } from '../index/index';
import type { Change } from './changes';
import { ShownNames } from './shown-names';

/** A player who was banned, unbanned, renamed, moved or erased, so that any row of theirs may change. */
export interface ChangedPlayer {
  player: number;
  formerCountry: number;
}

/** A country's two capitals as one number. 0 stands for none. */
export function countryNumber(country: string | null): number {
  return country ? country.charCodeAt(0) * 256 + country.charCodeAt(1) : 0;
}

/** Memory's copy of what every kind of board needs to know: the accounts, and what moderators did. */
export class Facts {
  /** A number for each player's key. */
  readonly players = new KeyNumbers();
  /** And for each team that an account or a run has had. */
  readonly teams = new KeyNumbers();
  /** Only accounts have one. An anonymous run is shown under the name that it was posted with. */
  readonly names = new Texts();
  /** The position of each ban, by the player's key. */
  readonly bans = new Map<string, number>();
  /** These three hold the positions of submissions. */
  readonly approved = new Set<number>();
  readonly disqualified = new Set<number>();
  readonly erased = new Set<number>();
  shownNames = new ShownNames(new NameFilter());
  private countries = new Uint16Array(64);
  private readonly memberships = new NumberMap();

  /** Every name that the public sees goes through it. */
  get nameFilter(): NameFilter {
    return this.shownNames.filter;
  }

  set nameFilter(filter: NameFilter) {
    this.shownNames = new ShownNames(filter);
  }

  /** What a search finds a player by, unless it plainly lacks the text. An anonymous one's is their key. */
  nameWith(text: string, player: number): string | undefined {
    const name = this.names.bytesOf(player) ?? this.players.bytesOf(player);
    return mayHold(name, text) ? name.bytes.toString('utf8', name.start, name.end) : undefined;
  }

  countryOf(player: number): number {
    return this.countries[player] ?? 0;
  }

  setCountry(player: number, country: string | null): void {
    this.countries = withRoom(this.countries, player + 1);
    this.countries[player] = countryNumber(country);
  }

  /** The one that their next run will count for; 0 for none. */
  teamOf(player: number): number {
    return this.memberships.get(player);
  }

  setTeam(player: number, team: string | null): void {
    if (team || this.teamOf(player))
      this.memberships.set(player, team ? this.teams.intern(team) : 0);
  }

  apply({ table, action, row }: Change): ChangedPlayer[] {
    if (table === 'erased') row.positions.forEach((position) => this.erased.add(position));
    if (table === 'entries' && action === 'update') {
      for (const ruling of ['approved', 'disqualified'] as const)
        if (ruling in row) this[ruling][row[ruling] ? 'add' : 'delete'](row.position);
    }
    if (table === 'bans') {
      if (action === 'store')
        return this.edit([row.player], (_, key) => this.bans.set(key, row.position));
      const erased = (key: string): boolean => this.erased.has(this.bans.get(key)!);
      const keys = action === 'delete' ? [row.player] : [...this.bans.keys()].filter(erased);
      return this.edit(keys, (_, key) => this.bans.delete(key));
    }
    if (table !== 'accounts') return [];
    if ('team' in row) {
      // It changes no run that they have submitted.
      this.setTeam(this.players.intern(row.player), row.team);
      return [];
    }
    return this.edit([row.player].flat(), (player) => {
      if (action === 'store') return this.names.set(player, row.name);
      if (action === 'update') return this.setCountry(player, row.country);
      this.names.delete(player);
      this.setCountry(player, null);
      this.setTeam(player, null);
    });
  }

  private edit(keys: string[], edit: (player: number, key: string) => void): ChangedPlayer[] {
    return keys.map((key) => {
      const player = this.players.intern(key);
      const formerCountry = this.countryOf(player);
      edit(player, key);
      return { player, formerCountry };
    });
  }
}
