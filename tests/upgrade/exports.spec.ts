/**
 * What the released package exports, against today's.
 * @jest-environment <rootDir>/tests/upgrade/fixtures/environment.cjs
 */
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../libs/runtime/package-root';
import { prepareRelease, RELEASE_DIR } from '../../tools/bench/release';

const ts = globalThis.nodeRequire('typescript');
const OPTIONS = {
  strict: true,
  skipLibCheck: true,
  module: ts.ModuleKind.Node16,
  target: ts.ScriptTarget.ES2022,
  types: [],
};

/** Compiles the program in a project that has `packageDir` installed as `replayboard`. */
function compileAgainst(packageDir) {
  const project = mkdtempSync(join(tmpdir(), 'replayboard-exports-'));
  try {
    const file = join(project, 'program.mts');
    cpSync(join(__dirname, 'fixtures/released-program.mts'), file);
    mkdirSync(join(project, 'node_modules'));
    symlinkSync(packageDir, join(project, 'node_modules/replayboard'));
    const program = ts.createProgram([file], OPTIONS);
    const errors = ts
      .getPreEmitDiagnostics(program)
      .map((each) => ts.formatDiagnostic(each, ts.createCompilerHost(OPTIONS)));
    return { errors, names: exportedNames(program, file) };
  } finally {
    rmSync(project, { recursive: true });
  }
}

/** Of every module that the file imports, types too, such as `replayboard/games.surge.Engine`. */
function exportedNames(program, file) {
  const checker = program.getTypeChecker();
  const namesIn = (path, symbol) => {
    const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    if (!(target.flags & ts.SymbolFlags.ValueModule)) return [path];
    return checker
      .getExportsOfModule(target)
      .flatMap((each) => namesIn(`${path}.${each.name}`, each));
  };
  return program
    .getSourceFile(file)
    .statements.filter(ts.isImportDeclaration)
    .flatMap(({ moduleSpecifier: from }) => namesIn(from.text, checker.getSymbolAtLocation(from)));
}

let released, today;
beforeAll(() => {
  prepareRelease();
  [released, today] = [RELEASE_DIR, PACKAGE_ROOT].map(compileAgainst);
});

test('a program that compiles against the release compiles against today’s package', () => {
  expect(released.errors).toEqual([]);
  expect(today.errors).toEqual([]);
});

test('every name that the release exports is still exported', () => {
  expect(released.names).toContain('replayboard/games.surge.Recorder');
  expect(released.names.filter((name) => !today.names.includes(name))).toEqual([]);
});
