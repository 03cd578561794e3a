import type { Ledger } from './ledger';

/** Holds reads of something that only grows to this: none shows less than one that ended before it began. */
export class Monotonic {
  private readonly highest = new Map<string, number>();

  constructor(private readonly ledger: Ledger) {}

  /** Call it before the read is sent, and give the function that it returns what was read. */
  begin(what: string): (value: number) => void {
    const floor = this.highest.get(what) ?? -Infinity;
    return (value) => {
      this.ledger.expect(value >= floor, 'backwards', `${what} went from ${floor} to ${value}`);
      this.highest.set(what, Math.max(value, this.highest.get(what) ?? value));
    };
  }
}
