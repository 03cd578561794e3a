/** The page of any game that draws itself. */
import { ModePicker, modeToShow } from '../boards/mode-picker';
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
  const { name, description, goal, hasModes, live } = game;
  const [{ mode: asked }] = address();
  const first = await modeToShow(game, asked);
  if (hasModes && !first) return say('This game has no levels yet.');
  // Any later one in the address was put there by the picker.
  const modeOf = (): string | undefined => {
    const [{ mode }] = address();
    return mode && mode !== asked ? mode : first;
  };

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
      {hasModes && (
        <ModePicker
          game={game}
          chosen={modeOf()!}
          choose={(mode) => address()[1]({ mode, cursor: undefined })}
        />
      )}
    </>
  ));
}

open().catch((error: unknown) => say(explain(error)));
