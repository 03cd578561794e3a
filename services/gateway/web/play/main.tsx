/** The page of any game that draws itself. */
import { ModePicker } from '../boards/mode-picker';
import { showCabinet } from '../cabinet/page';
import { byId, setText } from '../shell/dom';
import { client, explain, patiently } from '../shell/server';
import { address, show } from '../shell/view';
import { FrameMachine } from './machine';

const say = (words: string): void => setText(byId('guide'), words);

async function open(): Promise<void> {
  const slug = location.pathname.split('/').filter(Boolean).at(-2);
  const game = (await client.games(patiently(say))).games.find((each) => each.slug === slug);
  if (!game) return say('This server has no such game.');
  const { name, description, goal, modes, live } = game;
  const modeOf = (): string | undefined =>
    modes.find((mode) => mode === address()[0].mode) ?? modes.at(0);

  // Keeps the focus in the game, which would otherwise pause before the click could ask it to.
  const pauseButton = () => (
    <button
      id="pause"
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => machine.pause(!machine.isPaused)}
    >
      {machine.isPaused ? 'Resume' : 'Pause'}
    </button>
  );
  let isShown = false;
  const machine: FrameMachine = new FrameMachine(game, modeOf, () => {
    if (!isShown) showCabinet(machine.cabinet, '', live ? pauseButton : undefined);
    isShown = true;
  });
  say('');
  show('guide', () => (
    <>
      <h1>{name}</h1>
      <p>{goal}</p>
      <p class="muted">{description}</p>
      {modes.length > 0 && (
        <ModePicker
          modes={modes}
          chosen={modeOf()!}
          choose={(mode) => address()[1]({ mode, cursor: undefined })}
        />
      )}
    </>
  ));
}

open().catch((error: unknown) => say(explain(error)));
