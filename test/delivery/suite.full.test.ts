// The project's own test command, the reuse of its result, and the coverage of changed lines.
import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CART, codes, DISCOUNT, lines, nodeTest, repository, rules, triggers } from './sandbox.ts';

const GUARD = 'guard implement --strategy simple --run-tests';
const withScripts = (scripts, files = {}) =>
  repository({ ...CART, 'package.json': JSON.stringify({ type: 'module', scripts }), ...files });

describe("the project's own command", () => {
  const SETUP = { 'setup.js': 'globalThis.READY = true;', 'test/ready.test.js': nodeTest('ready', 'globalThis.READY') };

  test.each([
    [{ test: 'node --import ./setup.js --test' }],
    [{ test: 'node --test --import ./setup.js --test-reporter tap test/*.test.js' }],
    [{ test: 'npm run lint && npm run -s unit 2>&1', lint: 'node -e 0', unit: 'node --import=./setup.js --test' }],
  ])('%j is run, for the suite and for one file', (scripts) => {
    const sandbox = withScripts(scripts, SETUP);
    expect(sandbox.outputs('run-tests --coverage')).toMatchObject({
      command: 'npm test',
      passed: 2,
      coverage_report: expect.any(String),
    });
    expect(sandbox.outputs('run-tests test/ready.test.js').passed).toBe(1);
  });

  test('fails with the words of a step before the runner', () => {
    const { outputs } = withScripts({ pretest: 'node -e "throw Error(\'no build\')"', test: 'node --test' }).call(
      'run-tests',
    );
    expect(outputs).toMatchObject({ green: false, log: expect.stringContaining('Error: no build') });
  });

  test.each([
    ['an unknown runner', { 'package.json': '{ "scripts": { "test": "node check.cjs" } }' }],
    ["the team's setting", { '_bmad/custom/delivery.yaml': 'tests: { command: node check.cjs }' }],
    ['a Makefile beside a folder named test', { 'package.json': '{}', Makefile: 'test:\n\tnode check.cjs\n' }],
  ])('of %s is judged by its exit code', (_, files) => {
    const sandbox = repository({ ...CART, ...files, 'check.cjs': "require('fs').statSync('src/discount.js');" }).write(
      DISCOUNT,
    );
    const passed = sandbox.call(GUARD);
    expect([rules(passed), triggers(passed)]).toEqual([[], ['coverage_unknown']]);
    const failed = sandbox.write({ 'check.cjs': 'console.log("3 is not 4"); process.exit(1);' }).call(GUARD);
    expect(failed.errors).toMatchObject([{ message: expect.stringContaining('3 is not 4') }]);
  });

  test('is missed only by a change to code', () => {
    const sandbox = repository().write({ 'README.md': 'Text.' });
    expect(rules(sandbox.call(GUARD))).toEqual([]);
    expect(sandbox.write({ 'a.rb': 'x', 'a_test.rb': 'y' }).call(GUARD).errors).toMatchObject([
      { message: 'No test command was found.' },
    ]);
  });
});

describe("Node's runner", () => {
  test('shows why a file did not load', () => {
    const { outputs } = repository({ ...CART, 'test/lost.test.js': "import './absent.js';" }).call('run-tests');
    expect(outputs.failures).toMatchObject([
      { location: 'test/lost.test.js', message: expect.stringMatching(/Cannot find module .*absent\.js/) },
    ]);
  });

  test('does not count a file without a test as a test that passed', () => {
    const sandbox = repository({ ...CART, 'test/empty.test.js': '// todo\n' });
    expect(sandbox.call('run-tests test/empty.test.js').errors).toMatchObject([{ message: 'No test ran.' }]);
    expect(sandbox.outputs('run-tests').passed).toBe(1);
  });

  test('is given the files of a folder, which Node 22 would try to load', () => {
    const sandbox = withScripts(
      { test: 'node ./node --test' },
      { node: 'console.log(process.argv.at(-1)); process.exit(1);' },
    );
    expect(sandbox.call('run-tests test').outputs.log).toBe('test/cart.test.js');
    expect(repository(CART).outputs('run-tests test/').passed).toBe(1);
    expect(codes(repository(CART).call('run-tests src'))).toEqual(['TESTS_RED']);
  });
});

describe('a result', () => {
  test('is reused until a file that could matter changes', () => {
    const sandbox = repository({ ...CART, 'package-lock.json': '{}' }).write({ ...DISCOUNT, 'é "x".md': 'Odd name.' });
    symlinkSync('src/cart.js', sandbox.path('link'));
    const isReused = (flags = ''): boolean => sandbox.outputs(`run-tests ${flags}`).reused === true;
    sandbox.outputs(GUARD);
    expect(isReused('--coverage')).toBe(true);
    sandbox.write({ '_bmad-output/notes.md': 'Text.' }).commit();
    expect(isReused()).toBe(true);
    expect(isReused('--fresh')).toBe(false);
    expect(isReused('--coverage')).toBe(false);
    for (const change of [
      () => sandbox.write({ 'package-lock.json': '[]' }),
      () => sandbox.remove('link'),
      () => sandbox.write({ 'new.json': '1' }),
      () => sandbox.write({ '.git/info/exclude': '.env\nvendor/\n', '.env': 'A=1', 'vendor/a': '' }),
      () => sandbox.write({ '.env': 'A=22' }),
      () => sandbox.write({ 'vendor/b': '' }),
      () => sandbox.write({ '.git/info/exclude': '.env\nvendor/\nnode_modules/\n', 'node_modules/a/index.js': '' }),
      () => sandbox.write({ 'node_modules/b/index.js': '' }),
    ]) {
      change();
      expect([isReused(), isReused()]).toEqual([false, true]);
    }
  });

  test('is not reused when it is red, or when its coverage has been replaced', () => {
    const needsServer = nodeTest('up', "existsSync('.git/up')", "import { existsSync } from 'node:fs';");
    const sandbox = repository({ ...CART, 'test/up.test.js': needsServer }).write(DISCOUNT);
    expect(rules(sandbox.call(GUARD))).toEqual(['require_tests']);
    sandbox.write({ '.git/up': '' }).outputs(GUARD);
    sandbox.outputs('run-tests test/cart.test.js --coverage');
    expect(sandbox.outputs(GUARD).coverage).toMatchObject({ percent: 100 });
  });
});

describe('coverage is of the changed lines', () => {
  const OLD = `export function old() {\n${lines(40)}}\n`;
  const touched = (text: string) => ({ 'test/cart.test.js': CART['test/cart.test.js'] + text });
  const oneLiners = Array.from({ length: 9 }, (_, at) => `export const f${at} = () => ${at};\n`).join('');

  test.each([
    [
      '41 untested lines and a comment in a test',
      { 'src/new.js': OLD, ...touched('// todo\n') },
      ['require_tests', 'min_coverage'],
    ],
    ['a new file that no test loads', { 'src/new.js': OLD, ...touched("test('x', () => {});\n") }, ['min_coverage']],
    [
      'one-line functions that are loaded and never called',
      { ...DISCOUNT, 'src/discount.js': DISCOUNT['src/discount.js'] + oneLiners },
      ['min_coverage'],
    ],
    [
      'a tested one-line fix beside old untested code',
      {
        'src/cart.js': `${CART['src/cart.js'].replace('a + b', 'a + Number(b)')}${OLD}`,
        ...touched("test('text', () => assert(total(['1']) === 1));\n"),
      },
      [],
    ],
    ['a change to a .d.ts', { 'src/cart.d.ts': 'export const total: (prices: number[]) => number;\n' }, []],
    [
      'a file of types and one of re-exports',
      {
        'src/types.ts': 'export interface Cart {\n  prices: number[];\n}\n',
        'src/index.js': "export {\n  total,\n} from './cart.js';\n",
      },
      [],
    ],
    ['a script in a language that the report does not know', { ...DISCOUNT, 'deploy.sh': lines(9) }, []],
  ])('%s is judged rightly', (_, files, broken) => {
    const sandbox = repository({ ...CART, 'src/cart.js': CART['src/cart.js'] + OLD }).write(files);
    expect(rules(sandbox.call(GUARD))).toEqual(broken);
  });

  test('whatever git is told about diffs, and whatever the line endings', () => {
    const source = (body: string) => ({ 'src/é b.js': `export function f(a) {\r\n  if (a) {\r\n${body}  }\r\n}\r\n` });
    const sandbox = repository({ ...CART, ...source('') });
    for (const setting of ['diff.noprefix', 'color.ui', 'diff.mnemonicPrefix'])
      sandbox.git('config', setting, setting === 'color.ui' ? 'always' : 'true');
    sandbox.write({
      ...source('    // Why.\r\n    step();\r\n'),
      'test/f.test.js': nodeTest('f', '!f(0)', "import { f } from '../src/é b.js';"),
    });
    expect(sandbox.call(GUARD).outputs.coverage).toMatchObject({ percent: 0, uncovered: { 'src/é b.js': [4] } });
  });

  test('beside renames, deletions, binary files and odd lines', () => {
    const old = {
      'src/old.js': OLD,
      'gone.js': lines(2),
      'logo.png': '\0a',
      'notes.md': '-- a\n++ b\rc',
      'empty.js': '',
    };
    const sandbox = repository({ ...CART, ...old }).remove('gone.js', 'empty.js');
    sandbox.git('mv', 'src/old.js', 'src/moved.js');
    sandbox.write({ ...DISCOUNT, 'logo.png': '\0b', 'notes.md': '++ b/x\ndiff --git a b\r\r@@' });
    expect(sandbox.outputs(GUARD.replace('simple', 'standard')).coverage).toMatchObject({ covered: 1, total: 1 });
  });

  test('a report of compiled files says nothing of their source', () => {
    const sandbox = repository({ '.gitignore': 'dist\n' }).write({ 'a.ts': lines(5), 'a.test.ts': lines(1) });
    const reply = sandbox
      .write({ 'coverage/lcov.info': 'SF:dist/a.js\nDA:1,1\nend_of_record\n' })
      .call('guard implement --strategy simple');
    expect([rules(reply), triggers(reply)]).toEqual([[], ['coverage_unknown']]);
  });
});
