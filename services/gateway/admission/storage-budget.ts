import { GATEWAY_LIMITS } from '#contracts';
import { STUDIO_HOLDER } from '../auth/sign-in';
import { Refused } from '../http/refused';
import type { Admitted } from './access';
import type { Share, ShareLimits } from './share';

/** Bounds what a client adds to the log. */
export class StorageBudget {
  constructor(private readonly shareOf: (payer: { id: string; limits: ShareLimits }) => Share) {}

  /** Charges for `store`, unless it is refused or says that it stored nothing. */
  async spend<T>(
    request: Admitted,
    bytes: number,
    store: () => Promise<T>,
    storedNothing: (result: T) => boolean = () => false,
  ): Promise<T> {
    const shares = this.payersOf(request);
    for (const share of shares) share.requireRoomToStore(bytes);
    const charge = (amount: number): void => shares.forEach(({ stored }) => stored.charge(amount));
    charge(bytes);
    try {
      const result = await store();
      if (storedNothing(result)) charge(-bytes);
      return result;
    } catch (error) {
      if (error instanceof Refused) charge(-bytes);
      throw error;
    }
  }

  /** Anyone can make guests, so their address pays. A studio's players pay for themselves, under a ceiling for their address. */
  private payersOf({ payer, share }: Admitted): Share[] {
    if (!payer) return [];
    if (!payer.id.startsWith(STUDIO_HOLDER)) return [share];
    const storedBytes = share.limits.storedBytes * GATEWAY_LIMITS.keyBudgetFactor;
    const together = { id: `players at ${share.client}`, limits: { ...share.limits, storedBytes } };
    return [this.shareOf(payer), this.shareOf(together)];
  }
}
