import { showAccountLink } from '../account/account-link';
import { LiveBoard } from '../boards/live-board';
import { offerDaily } from '../daily/cabinet-daily';
import { byId } from '../shell/dom';
import { everyFrame } from '../shell/frames';
import { Well } from '../well/well';
import { controlApi } from './control-api';
import { listenForKeys, listenForSwipes } from './controls';
import { SurgeMachine } from './machine';

const machine = new SurgeMachine();
const well = new Well(machine.cabinet.screen);

machine.cabinet.prompt('This is a demo. Press Play or an arrow key.');
Object.assign(window, { surge: controlApi(machine) });
listenForKeys(machine);
listenForSwipes(machine);
well.ventButton.hidden = false;
well.ventButton.addEventListener('click', () => machine.act('vent'));
new LiveBoard(byId('board'), { game: 'surge' });
offerDaily(machine.cabinet);
showAccountLink();

everyFrame((frameMs) => {
  machine.advance(frameMs);
  well.draw(machine.session);
});
