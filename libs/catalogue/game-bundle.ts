import { dirname, join } from 'node:path';
import type { Game } from '#games';
import { PACKAGE_ROOT } from '#runtime';

/** Whether it was made by `defineGame`, with a `draw`. Only such a game is ever sent to browsers. */
export function draws(game: Game): boolean {
  const { kit } = game as { kit?: Record<number, { draw?: unknown }> };
  return typeof kit?.[game.rulesVersion]?.draw === 'function';
}

/** One script for the game's frame: its module, what that imports, and the kit's side of the frame. */
export async function bundleGame(file: string): Promise<string> {
  const { build } = await import('esbuild');
  const frame = join(PACKAGE_ROOT, 'dist/libs/kit/browser/frame.js');
  const contents = `
    import { serveFrame } from ${JSON.stringify(frame)};
    import * as exported from ${JSON.stringify(file)};
    serveFrame(exported.game ?? exported.default.game);`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: dirname(file) },
    bundle: true,
    // The same files of each library as a verifier loads, where it offers others to browsers.
    mainFields: ['main', 'module'],
    conditions: [],
    // Folding constants could change a result, and a game may go by the names of its classes.
    minifyWhitespace: true,
    write: false,
    logLevel: 'silent',
  }).catch(({ errors: [{ text }] }: { errors: { text: string }[] }) => {
    throw new Error(`it has draw, but cannot be bundled for a browser: ${text}`);
  });
  return outputFiles[0].text;
}
