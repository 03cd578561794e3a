import { hasOnlyTouch } from '../cabinet/input';
import { showCabinet } from '../cabinet/page';
import { everyFrame } from '../shell/frames';
import { TidehookMachine } from './machine';

const machine = new TidehookMachine();
machine.cabinet.prompt(`This is a demo. ${hasOnlyTouch ? 'Tap Play.' : 'Press Play or Space.'}`);
showCabinet(machine.cabinet, 'Hold to swing. Let go to fly.', () => (
  <button id="pause" onClick={() => machine.togglePause()}>
    {machine.isPaused ? 'Resume' : 'Pause'}
  </button>
));
everyFrame((frameMs) => machine.draw(frameMs));
