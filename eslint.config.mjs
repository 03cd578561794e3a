import { readdirSync } from 'node:fs';
import js from '@eslint/js';
import { createTypeScriptImportResolver } from 'eslint-import-resolver-typescript';
import { importX } from 'eslint-plugin-import-x';
import globals from 'globals';
import ts from 'typescript-eslint';

const folders = (parent) =>
  readdirSync(new URL(parent, import.meta.url), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name);

const SPECS = ['**/*.spec.ts', '**/fixtures/**', 'tests/**'];
const PAGES = 'services/gateway/web';
const BROWSER_LIBS = ['./contracts', './games', './client', './kit'];
const EXACT_MATH = 'sqrt|abs|min|max|floor|round|trunc|sign|imul|clz32';
const gameFolders = folders('libs/games').filter((name) => name !== 'fixtures');

/** A folder may import only those before it in its list, so that none is in a circle. */
const LAYERS = {
  libs: 'games contracts client kit names messaging runtime catalogue postgres domain event-store',
  'libs/domain': 'board mode ruling round player run competition moderation rules webhook',
  'services/leaderboard': 'index boards projections reads feed webhooks check',
  'services/run-ticket': 'health log queries delivery journal commands processes controllers',
  'services/gateway': 'http auth admission routes docs',
  'services/gateway/routes':
    'live games boards runs health admin modes accounts competitions webhooks feed pages',
};
const layers = Object.entries(LAYERS).flatMap(([parent, order]) =>
  order
    .split(' ')
    .slice(0, -1)
    .map((name, index) => ({
      target: `${parent}/${name}`,
      from: order
        .split(' ')
        .slice(index + 1)
        .map((later) => `${parent}/${later}`),
      message: `The layers of ${parent} are, from the lowest: ${order}.`,
    })),
);

const directions = [
  ...layers,
  ...folders('services').map((name) => ({
    target: `services/${name}`,
    from: 'services',
    except: [`./${name}`],
    message: 'Services talk over NATS, never by import.',
  })),
  { target: ['services', 'libs'], from: 'tools' },
  { target: 'libs', from: 'services' },
  {
    target: ['libs/client', 'libs/contracts', 'libs/kit', PAGES],
    from: 'libs',
    except: BROWSER_LIBS,
  },
  { target: PAGES, from: 'services/gateway', except: ['./web'] },
  { target: 'libs/games', from: 'libs', except: ['./games'] },
  ...gameFolders.flatMap((name) =>
    gameFolders
      .filter((other) => other !== name)
      .map((other) => ({ target: `libs/games/${name}`, from: `libs/games/${other}` })),
  ),
];

const importsOnly = (allowed, message) => ({
  'no-restricted-imports': ['error', { patterns: [{ regex: `^(?!${allowed})`, message }] }],
});

export default ts.config(
  { ignores: ['dist', '.data', '.cache', 'coverage', '{libs,services}/*/generated'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  { files: SPECS, languageOptions: { globals: { ...globals.jest, ...globals.browser } } },
  {
    files: ['**/*.js', '**/*.cjs'],
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['{libs,services,tools}/**/*.{ts,tsx}'],
    ignores: SPECS,
    plugins: { 'import-x': importX },
    languageOptions: { parserOptions: { projectService: true } },
    settings: {
      'import-x/resolver-next': [createTypeScriptImportResolver()],
      'import-x/extensions': ['.ts', '.tsx'],
    },
    rules: {
      'import-x/no-restricted-paths': ['error', { zones: directions }],
      'import-x/no-cycle': 'error',
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ['libs/{client,contracts,kit}/**/*.ts'],
    // Only the types of the API's classes leave through #contracts.
    ignores: [...SPECS, 'libs/contracts/dto/**'],
    rules: importsOnly('\\.|#|@noble/hashes/', 'This code runs in browsers.'),
  },
  {
    files: ['libs/games/**/*.ts'],
    ignores: SPECS,
    rules: {
      ...importsOnly('\\.', 'Game rules import nothing, not even Node.'),
      'no-restricted-globals': [
        'error',
        ...['Date', 'performance', 'process', 'Buffer', 'crypto', 'Intl', 'globalThis', 'require'],
      ],
      'no-restricted-syntax': [
        'error',
        {
          selector: `MemberExpression[object.name='Math']:not([computed=false][property.name=/^(${EXACT_MATH})$/])`,
          message: 'JavaScript engines disagree on the results of this part of Math.',
        },
        {
          selector: ":not(MemberExpression) > Identifier[name='Math']",
          message: 'Name the Math function in place, so that it can be checked.',
        },
        {
          selector: "[operator='**'], [operator='**=']",
          message: 'JavaScript engines disagree on the results of **.',
        },
      ],
    },
  },
);
