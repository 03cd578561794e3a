// Builds dist/web. A page is a folder of services/gateway/web that holds page.html, main.ts or
// main.tsx, and style.css; they become <folder>.html, assets/<folder>.js and assets/<folder>.css.
// In a page, `<!-- include shell/head.html -->` stands for that file.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { build } from 'esbuild';

const SOURCE = 'services/gateway/web';
const pages = readdirSync(SOURCE).filter((name) => existsSync(`${SOURCE}/${name}/page.html`));

const markup = (file) =>
  readFileSync(`${SOURCE}/${file}`, 'utf8').replace(/<!-- include (\S+) -->/g, (_, part) =>
    markup(part),
  );

rmSync('dist/web', { recursive: true, force: true });
mkdirSync('dist/web/assets', { recursive: true });
for (const page of pages) writeFileSync(`dist/web/${page}.html`, markup(`${page}/page.html`));
if (existsSync(`${SOURCE}/static`))
  cpSync(`${SOURCE}/static`, 'dist/web/assets', { recursive: true });

await build({
  entryPoints: pages.flatMap((page) =>
    ['main', 'style.css'].map((file) => ({ in: `./${SOURCE}/${page}/${file}`, out: page })),
  ),
  outdir: 'dist/web/assets',
  tsconfig: `${SOURCE}/tsconfig.json`,
  bundle: true,
  splitting: true,
  format: 'esm',
  target: 'es2022',
  minify: true,
  logLevel: 'warning',
});
