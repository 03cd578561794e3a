import { hasOnlyTouch } from '../cabinet/input';
import { showCabinet } from '../cabinet/page';
import { everyFrame } from '../shell/frames';
import { Well } from '../well/well';
import { controlApi } from './control-api';
import { listenForKeys, listenForSwipes } from './controls';
import { SurgeMachine } from './machine';

const machine = new SurgeMachine();
const { cabinet } = machine;
const well = new Well(cabinet.screen);

cabinet.prompt(`This is a demo. ${hasOnlyTouch ? 'Tap Play.' : 'Press Play or an arrow key.'}`);
Object.assign(window, { surge: controlApi(machine) });
listenForKeys(machine);
listenForSwipes(machine);
well.ventButton.hidden = false;
well.ventButton.addEventListener('click', () => machine.press('vent'));
showCabinet(cabinet, hasOnlyTouch ? 'Swipe to slide.' : 'Swipe or use the arrow keys.');

everyFrame((frameMs) => {
  machine.advance(frameMs);
  well.draw(machine.session);
});
