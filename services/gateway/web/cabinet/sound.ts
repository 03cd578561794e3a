import { load, store } from '../../../../libs/kit/browser/storage';

const MUTE_KEY = 'replayboard.muted';
const VOLUME = 0.08;
/** A bot can move far more often than an ear can follow. */
const LEAST_GAP_MS = 25;

/** A tone that slides from one pitch to another, in hertz, and fades. */
export type Tone = [from: number, to: number, seconds: number, wave?: OscillatorType];

let audio: AudioContext | undefined;
let lastAt = -Infinity;

export const isMuted = (): boolean => load(MUTE_KEY) === 'true';
export const toggleMute = (): void => store(MUTE_KEY, String(!isMuted()));

export function sound([from, to, seconds, type = 'triangle']: Tone): void {
  const isTooSoon = seconds < 0.3 && performance.now() - lastAt < LEAST_GAP_MS;
  // A browser plays nothing before the visitor's first touch or key.
  if (isTooSoon || isMuted() || document.hidden || !navigator.userActivation?.hasBeenActive) return;
  lastAt = performance.now();
  audio ??= new AudioContext();
  if (audio.state !== 'running') void audio.resume();
  const [start, end] = [audio.currentTime, audio.currentTime + seconds];
  const [wave, level] = [new OscillatorNode(audio, { type }), new GainNode(audio)];
  wave.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
  level.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(VOLUME / 100, end);
  wave.connect(level).connect(audio.destination);
  wave.start();
  wave.stop(end);
}
