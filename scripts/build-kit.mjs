// Builds dist/web/kit.js, the kit and its client for a page with no build step.
import { build } from 'esbuild';

await build({
  entryPoints: ['libs/kit/index.ts'],
  outfile: 'dist/web/kit.js',
  bundle: true,
  format: 'esm',
  target: 'es2022',
  minify: true,
  logLevel: 'warning',
});
