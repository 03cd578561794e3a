import { LiveBoard } from '../boards/live-board';
import { byId } from '../shell/dom';
import { everyFrame } from '../shell/frames';
import { Well } from '../well/well';
import { controlApi } from './control-api';
import { listenForKeys, listenForSwipes } from './controls';
import { SurgeMachine } from './machine';

const machine = new SurgeMachine();
const well = new Well(machine.cabinet.screen);

machine.cabinet.prompt('Demo. Any move starts your run.');
Object.assign(window, { surge: controlApi(machine) });
listenForKeys(machine);
listenForSwipes(machine, well.pit);
well.ventButton.hidden = false;
well.ventButton.addEventListener('click', () => machine.act('vent'));
new LiveBoard(byId('board'), 'surge');

everyFrame((frameMs) => {
  machine.advance(frameMs);
  well.draw(machine.session);
});
