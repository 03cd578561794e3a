import { button, el, fill } from '../shell/dom';
import { client, explain } from '../shell/server';
import { claimName, currentAccount } from './visitor';

/** Offers an anonymous player the name that they have just posted under, if guests are welcome. */
export function claimOffer(name: string): HTMLElement {
  const offer = el('p', { class: 'claim-offer' });
  const toAccountPage = (words: string): HTMLElement => el('a', { href: '/players' }, words);
  const claim = button('Claim this name', async () => {
    claim.disabled = true;
    try {
      const lasts = await claimName(name);
      fill(
        offer,
        lasts
          ? 'The name is yours from your next run.'
          : 'The name is yours, but this browser cannot store it for your next visit.',
      );
    } catch (error) {
      fill(offer, explain(error), ' ', toAccountPage('Choose a name'));
    }
  });
  client.games().then(
    ({ accounts }) => accounts.guests && !currentAccount() && fill(offer, claim),
    // The masthead still leads to the same offer.
    () => undefined,
  );
  return offer;
}
