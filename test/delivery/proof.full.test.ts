// A change is tried against the old code, in a copy of the project.
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LOW, nodeTest, repository, type Sandbox } from './sandbox.ts';

const scripts = (all: object): string => JSON.stringify({ type: 'module', scripts: all });
const check = (name: string, assertion: string, from = '../src/half.js'): string =>
  nodeTest(name, assertion, `import { half } from '${from}';`);

const HALF = {
  'package.json': scripts({ test: 'node --test' }),
  'src/half.js': 'export const half = (n) => n / 3;\n',
  'test/zero.test.js': check('zero', 'half(0) === 0'),
  'test/sign.test.js': check('sign', 'half(-1) < 0'),
};
const MENDED = { 'src/half.js': 'export const half = (n) => n / 2;\n' };
const TELLING = { 'test/four.test.js': check('four', 'half(4) === 2') };
const IDLE = { 'test/four.test.js': check('four', 'half(4) > 0') };
const FINISH = 'finish fix --output cause=divisor';

function fixing(files: Record<string, string> = {}): Sandbox {
  const sandbox = repository({ ...HALF, ...files });
  sandbox.text(`begin fix half ${LOW}`);
  return sandbox;
}

test.each([
  ['a test that passes on the old code', { ...MENDED, ...IDLE }, 'also pass without the change'],
  ['only a test', IDLE, 'No source file has changed'],
  ['only a document and a test', { 'README.md': 'Mended.', ...IDLE }, 'also pass without the change'],
  [
    'a skipped test',
    { ...MENDED, 'test/four.test.js': TELLING['test/four.test.js'].replace('test(', 'test.skip(') },
    'skips a test',
  ],
  [
    'a test that never runs',
    { ...MENDED, 'test/four.test.js': TELLING['test/four.test.js'].replace('test(', 'if (false) test(') },
    'also pass',
  ],
  [
    'a test that reads the source as text',
    {
      ...MENDED,
      'test/four.test.js': nodeTest(
        'four',
        "fs.readFileSync('src/half.js', 'utf8').includes('/ 2')",
        "import fs from 'node:fs';",
      ),
    },
    'only read the source text',
  ],
  [
    'only a comment in the source',
    { ...IDLE, 'src/half.js': `${HALF['src/half.js']}// Fixed.\n` },
    'No source file has changed',
  ],
  [
    'an old assertion made constant',
    { ...MENDED, ...TELLING, 'test/zero.test.js': check('zero', 'true').replace("'zero'", "'nought'") },
    'deletes a test or an assertion',
  ],
  ['an old test emptied', { ...MENDED, ...TELLING, 'test/zero.test.js': '' }, 'deletes a test or an assertion'],
  [
    'a narrower test command',
    { ...MENDED, ...TELLING, 'package.json': scripts({ test: 'node --test test/four.test.js' }) },
    '2 tests ran before the change, and 1 run now',
  ],
  [
    'a comment that hides lines from coverage',
    { ...TELLING, 'src/half.js': `/* c8 ignore next */\n${MENDED['src/half.js']}` },
    'out of the coverage report',
  ],
])('a fix with %s is refused', (_, files, words) => {
  expect(fixing().write(files).refusal(FINISH)).toContain(words);
});

test('a feature needs the same proof, which the user can waive', () => {
  const sandbox = repository(HALF);
  sandbox.text(`begin implement half ${LOW}`);
  expect(sandbox.write({ ...MENDED, ...IDLE }).refusal('finish')).toContain('waive proof');
  sandbox.text('waive proof --reason "It is only faster"');
  expect(sandbox.text('finish')).toContain('Waived proof');
});

test('a proven fix names its test, also when it is committed or moves a file', () => {
  const sandbox = fixing();
  sandbox.git('mv', 'src/half.js', 'src/divide.js');
  sandbox.write({
    ...TELLING,
    'src/divide.js': MENDED['src/half.js'],
    'src/half.js': "export * from './divide.js';\n",
  });
  expect(sandbox.commit().text(FINISH)).toContain('Without the change, these fail: four.');
});

test("the old code is built and run in the copy, with the project's packages, and leaves the project alone", () => {
  const sandbox = fixing({
    '.gitignore': 'node_modules\ndist\n',
    'package.json': scripts({ pretest: 'node build.js', test: 'node --test' }),
    'build.js': `import fs from 'node:fs';
      fs.cpSync('src', 'dist', { recursive: true });
      fs.mkdirSync('node_modules/.cache', { recursive: true });
      fs.appendFileSync('node_modules/.cache/builds', '.');`,
    'packages/own/index.js': "import 'other';\nexport * from '../../dist/half.js';\n",
  }).write({
    'node_modules/other/index.js': '',
    ...MENDED,
    'test/four.test.js': check('four', 'half(4) === 2', 'own/index.js'),
  });
  symlinkSync(sandbox.path('packages/own'), sandbox.path('node_modules/own'), 'junction');
  const status = sandbox.git('status', '--porcelain');
  expect(sandbox.text(FINISH)).toContain('these fail: four.');
  expect(sandbox.read('dist/half.js')).toBe(MENDED['src/half.js']);
  expect(sandbox.read('node_modules/.cache/builds')).toBe('.');
  expect(sandbox.git('status', '--porcelain')).toBe(status);
});

test('the copy is a git repository of its own', () => {
  const asksGit = nodeTest(
    'is in git',
    "execSync('git ls-files').includes('src/half.js')",
    "import { execSync } from 'node:child_process';",
  );
  const sandbox = fixing({ 'test/git.test.js': asksGit });
  expect(sandbox.write({ ...MENDED, ...IDLE }).refusal(FINISH)).toContain('also pass without the change');
  expect(sandbox.write(TELLING).text(FINISH)).toContain('these fail: four.');
});

test('tests that fail in the copy prove nothing, so the user is asked', () => {
  const needsBuild = nodeTest('is built', "existsSync('dist/built')", "import { existsSync } from 'node:fs';");
  const sandbox = fixing({ '.gitignore': 'dist\n', 'dist/built': '' });
  expect(sandbox.write({ ...MENDED, ...IDLE, 'test/built.test.js': needsBuild }).refusal(FINISH)).toMatch(
    /do not pass in a scratch copy[\s\S]*waive proof/,
  );
  sandbox.text('waive proof --reason "It needs a build"');
  sandbox.remove('test/built.test.js');
  expect(sandbox.refusal(FINISH)).toContain('also pass without the change');
});

test('a change must not turn the lint script red, and is not blamed if it was red before', () => {
  const linting = (word: string): Record<string, string> => ({
    'package.json': scripts({ test: 'node --test', lint: 'node lint.js' }),
    '.prettierignore': 'dist\n',
    'lint.js': `import fs from 'node:fs';\nfs.statSync('.prettierignore');\nif (fs.readFileSync('src/half.js', 'utf8').includes('${word}')) { console.log('error in half.js'); process.exit(1); }`,
  });
  expect(
    fixing(linting('/ 2'))
      .write({ ...MENDED, ...TELLING })
      .refusal(FINISH),
  ).toMatch(/lint script passed before[\s\S]*error in half/);
  expect(
    fixing(linting('half'))
      .write({ ...MENDED, ...TELLING })
      .text(FINISH),
  ).toContain('Finished');
});

test.each(['node --test', 'node test/zero.test.js'])(
  'a command that fails before "%s" starts says so, and nothing of coverage',
  (runner) => {
    const sandbox = fixing({
      'package.json': scripts({ pretest: 'node lint.js', test: runner }),
      'lint.js': 'process.exit(3);',
    });
    const refusal = sandbox.write({ ...MENDED, ...TELLING }).refusal(FINISH);
    expect(refusal).toContain('npm test exited with code 3 before any test ran.');
    expect(refusal).not.toMatch(/coverage|changed lines/i);
    expect(sandbox.text('begin review half')).not.toMatch(/coverage/i);
  },
);
