import { sizeOf, type InputOf, type Inputs, type View } from '../definition';
import type { Simulation } from '../simulation';

const GHOST_OPACITY = 0.35;

/** Draws a run, with its ghosts over it. */
export class Screen {
  private readonly ghostCanvas = document.createElement('canvas');

  /** `scale` is of the canvas's pixels to the game's. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly scale = 1,
  ) {}

  draw<State, I extends Inputs>(
    run: Simulation<State, I>,
    ghosts: Simulation<State, I>[] = [],
    input: InputOf<I> = run.input,
  ): void {
    const context = this.paint(this.canvas, run, { ghost: false, input });
    for (const ghost of ghosts) {
      this.paint(this.ghostCanvas, ghost, { ghost: true, input: ghost.input });
      context.globalAlpha = GHOST_OPACITY;
      context.drawImage(this.ghostCanvas, 0, 0);
      context.globalAlpha = 1;
    }
  }

  private paint<State, I extends Inputs>(
    canvas: HTMLCanvasElement,
    { definition, state }: Simulation<State, I>,
    view: View<I>,
  ): CanvasRenderingContext2D {
    const [width, height] = sizeOf(definition).map((side) => side * this.scale);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const context = canvas.getContext('2d')!;
    context.clearRect(0, 0, width, height);
    context.save();
    context.scale(this.scale, this.scale);
    definition.draw?.(state, context, view);
    context.restore();
    return context;
  }
}
