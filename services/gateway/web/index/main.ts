import { showAccountLink } from '../account/account-link';
import { LiveBoard } from '../boards/live-board';
import { DailyPanel } from '../daily/daily-panel';
import { Tray } from '../posting/tray';
import { TidehookDemo } from '../shaft/demo';
import { Shaft } from '../shaft/shaft';
import { byId, el } from '../shell/dom';
import { everyFrame } from '../shell/frames';
import { SurgeDemo } from '../well/demo';
import { Well } from '../well/well';
import { listOtherGames } from './other-games';

new LiveBoard(byId('surge-board'), { game: 'surge' });
new LiveBoard(byId('tidehook-board'), { game: 'tidehook' });
for (const game of ['surge', 'tidehook']) {
  const link = el('a', { class: 'button', href: `/${game}#daily` }, 'Go to the Daily');
  new DailyPanel(byId(`${game}-daily`), game, link);
}
new Tray();
showAccountLink();
void listOtherGames();

const well = new Well(byId('surge-demo'));
const surgeDemo = new SurgeDemo();
const tidehookDemo = new TidehookDemo(new Shaft(byId('tidehook-demo')));

everyFrame((frameMs) => {
  surgeDemo.advance(frameMs);
  well.draw(surgeDemo.session);
  tidehookDemo.draw(frameMs);
});
