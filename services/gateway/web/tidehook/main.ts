import { showAccountLink } from '../account/account-link';
import { LiveBoard } from '../boards/live-board';
import { offerDaily } from '../daily/cabinet-daily';
import { byId } from '../shell/dom';
import { everyFrame } from '../shell/frames';
import { TidehookMachine } from './machine';

const machine = new TidehookMachine();
machine.cabinet.prompt('Demo. Press to start your run.');
new LiveBoard(byId('board'), { game: 'tidehook' });
offerDaily(machine.cabinet);
showAccountLink();
everyFrame((frameMs) => machine.draw(frameMs));
