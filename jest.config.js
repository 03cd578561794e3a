const shared = {
  transform: {
    '\\.m?ts$|(unicode-case-folding|jose|@exodus).*\\.js$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript', decorators: true },
          transform: {
            legacyDecorator: true,
            decoratorMetadata: true,
            useDefineForClassFields: false,
          },
        },
      },
    ],
  },
  // Those packages are published as ES modules only.
  transformIgnorePatterns: ['/node_modules/(?!unicode-case-folding|jose|@exodus)'],
  // A global is slow to reach from Jest's sandbox, and the engines use this one in every tick.
  sandboxInjectedGlobals: ['Math'],
  moduleNameMapper: {
    '^#package$': '<rootDir>/package.json',
    '^#dto$': '<rootDir>/libs/contracts/dto',
    '^#(catalogue|client|contracts|domain|event-store|games|kit|messaging|names|postgres|runtime)$':
      '<rootDir>/libs/$1',
  },
  modulePathIgnorePatterns: ['<rootDir>/\\.data', '<rootDir>/\\.cache'],
};

const project = (displayName, pattern) => ({
  ...shared,
  displayName,
  testMatch: [`<rootDir>/${pattern}/**/*.spec.ts`],
});

module.exports = {
  // No test is timed. This only ends one that hangs, and leaves room for a slow machine.
  testTimeout: 240_000,
  maxWorkers: 2,
  projects: [
    project('unit', '{libs,services,tools}'),
    ...[
      'e2e',
      'browser',
      'cli',
      'containers',
      'engines',
      'package',
      'platforms',
      'resilience',
      'studio',
      'upgrade',
    ].map((name) => project(name, `tests/${name}`)),
  ],
};
