// Writes libs/kit/generated/math.ts: stdlib's ports of fdlibm, as one module with no imports.
// stdlib comes as 200 CommonJS packages, which would double the kit's size in a browser.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const FUNCTIONS = `acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot
  log log10 log1p log2 pow sin sinh tan tanh`.split(/\s+/);

/** stdlib's stand-ins for what every engine has had since 2015. */
const BUILT_IN = {
  'array-float64': 'Float64Array',
  'array-uint32': 'Uint32Array',
  'array-uint16': 'Uint16Array',
  'array-uint8': 'Uint8Array',
  'number-ctor': 'Number',
  'utils-define-property': 'Object.defineProperty',
};

function asEsModule({ path }) {
  const builtIn = BUILT_IN[/@stdlib[\\/]([\w-]+)/.exec(path)[1]];
  if (builtIn) return { contents: `export default ${builtIn}` };
  const contents = readFileSync(path, 'utf8')
    .replace(/^var (\w+) = require\( ('[^']+') \);/gm, 'import $1 from $2;')
    .replace(/^var (\w+) = require\( ('[^']+') \)(\.\w+);/gm, 'import $1_ from $2; var $1 = $1_$3;')
    .replace(/^module\.exports = (\w+);/m, 'export { $1 as default };');
  return { contents };
}

const imports = FUNCTIONS.map(
  (name) => `import ${name} from '@stdlib/math-base-special-${name === 'log' ? 'ln' : name}';`,
);
const { outputFiles } = await build({
  stdin: {
    contents: `${imports.join('')} export const fdlibm = { ${FUNCTIONS} };`,
    resolveDir: '.',
  },
  plugins: [
    { name: 'stdlib', setup: ({ onLoad }) => onLoad({ filter: /@stdlib.*\.js$/ }, asEsModule) },
  ],
  banner: {
    js: '// @ts-nocheck\n/*! From stdlib (Apache-2.0, The Stdlib Authors), after fdlibm (Sun Microsystems) and Cephes (Stephen L. Moshier). */',
  },
  bundle: true,
  minify: true,
  format: 'esm',
  legalComments: 'none',
  write: false,
});
mkdirSync('libs/kit/generated', { recursive: true });
writeFileSync('libs/kit/generated/math.ts', outputFiles[0].text);
