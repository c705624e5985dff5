// The rules in docs/architecture.md. Type imports and dynamic ones count like any other.
import { posix } from 'node:path';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { topOf } from '../src/support/base/paths.ts';
import { pathsIn, ROOT, read } from './support/index.ts';

const BASE = ['support/base'];
const PURE = [...BASE, 'support/syntax', 'model'];
const PHASE = [...PURE, 'compiler/host.ts'];
/** What the compiler may know of the disk. It reads only through the reader, so that every read is noted. */
const OBSERVED = ['support/disk/reader.ts', 'support/disk/own-package.ts'];

/** What each part may import besides itself. A file belongs to the longest of these that it starts with. */
const ALLOWED = {
  'support/base': [],
  'support/syntax': BASE,
  'support/disk': [...BASE, 'support/syntax', 'model/stored'],
  model: PURE,
  'compiler/host.ts': [...PURE, ...OBSERVED, 'support/disk/run.ts'],
  'compiler/sources': [...PHASE, ...OBSERVED, 'support/disk/store.ts', 'support/disk/run.ts', 'support/disk/git.ts'],
  'compiler/read': PURE,
  'compiler/resolve': [...PHASE, 'compiler/sources', 'compiler/read'],
  'compiler/link': PURE,
  'compiler/methods': [...PHASE, ...OBSERVED, 'support/disk/keys.ts', 'compiler/read'],
  'compiler/check': [...PURE, 'compiler/read', 'compiler/link', 'compiler/emit'],
  'compiler/emit': [...PURE, 'compiler/link', 'compiler/read', 'compiler/methods/read', 'hook-runner/main.ts'],
  'compiler/baselines.ts': [...PHASE, 'compiler/sources/baseline.ts'],
  'compiler/survey': [...PURE, 'compiler'],
  'compiler/compile.ts': [...PURE, 'compiler'],
  'compiler/build.ts': [...PURE, 'compiler', 'support/disk/own-package.ts'],
  'compiler/stored-selection.ts': [...PURE, 'compiler/check'],
  'compiler/approval.ts': [...PURE, 'compiler/read', 'compiler/emit'],
  'compiler/configure.ts': [...PURE, 'compiler/link', 'compiler/emit/project'],
  'compiler/inputs.ts': [...PHASE, ...OBSERVED],
  'compiler/cache.ts': [
    ...PHASE,
    ...OBSERVED,
    'support/disk/store.ts',
    'compiler/sources/npm-pins.ts',
    'compiler/sources/git-commits.ts',
  ],
  // It is bundled on its own, and starts with every hook, so it takes no library along.
  'hook-runner': [
    'support/base/collections.ts',
    'model/hooks',
    'model/tools/hook-dialect.ts',
    'model/tools/hook-dialects.ts',
  ],
  project: ['support', 'model'],
  catalog: ['support', 'model', 'compiler', 'project/manifest/policy.ts'],
  author: ['support', 'model', 'project'],
  api: [
    ...BASE,
    'support/syntax',
    'support/disk/watch.ts',
    'support/disk/own-package.ts',
    'model',
    'compiler',
    'project',
    'author',
    'catalog',
  ],
  cli: [...BASE, 'model', 'api'],
  'index.ts': [...BASE, 'model', 'api'],
};

const isIn = (path, part) => path === part || path.startsWith(`${part}/`);
const files = pathsIn(`${ROOT}/src`).filter((path) => !path.endsWith('.d.ts'));
const sourceOf = (path) => read(ROOT, 'src', path);

/** Every node of each file's syntax tree. */
const nodesOf = new Map(
  files.map((path) => {
    const nodes = [ts.createSourceFile(path, sourceOf(path), ts.ScriptTarget.Latest, true)];
    for (const node of nodes) node.forEachChild((child) => void nodes.push(child));
    return [path, nodes];
  }),
);

const imports = files.flatMap((path) =>
  ts.preProcessFile(sourceOf(path)).importedFiles.map(({ fileName }) => ({
    path,
    target: fileName.startsWith('.') ? posix.join(posix.dirname(path), fileName.replace(/\?.*/, '')) : fileName,
  })),
);
const internal = imports.filter(({ target }) => files.includes(target));
const importersOf = (pattern) => [
  ...new Set(imports.filter(({ target }) => pattern.test(target)).map(({ path }) => path)),
];
const outside = (paths, part) => paths.filter((path) => !isIn(path, part));

it('every file belongs to a part', () => {
  expect(files.filter((path) => !Object.keys(ALLOWED).some((part) => isIn(path, part)))).toEqual([]);
});

it('every import of our own code names its file exactly, so that these rules see it', () => {
  const ours = imports.filter(({ target }) => Object.keys(ALLOWED).some((part) => isIn(target, topOf(part))));
  expect(ours.filter(({ target }) => !files.includes(target))).toEqual([]);
});

it.each(Object.entries(ALLOWED))('%s imports only what it may', (part, allowed) => {
  expect(files.some((path) => isIn(path, part))).toBe(true);
  const own = internal.filter(({ path }) => isIn(path, part));
  expect(own.filter(({ target }) => ![part, ...allowed].some((other) => isIn(target, other)))).toEqual([]);
});

describe.each([
  ['support/disk', 'touches the disk or starts a program', /^(node:)?(fs|child_process)\b|^(chokidar|jiti)\b/],
  [
    'support/syntax',
    'uses a parser',
    /^(yaml|csv-parse|csv-stringify|smol-toml|toml-eslint-parser|jsonc-parser|tar|fflate|picomatch|saxes|node:zlib|@exodus\/bytes)\b/,
  ],
])('only %s', (part, what, pattern) => {
  it(what, () => {
    expect(importersOf(pattern)).not.toEqual([]);
    // The hook runner is a program of its own, which coding tools start.
    expect(outside(outside(importersOf(pattern), part), 'hook-runner')).toEqual([]);
  });
});

it('nothing opens a socket, or loads code in a way that these rules would not see', () => {
  expect(importersOf(/^(node:)?(net|tls|dgram|dns(\/promises)?|http[s2]?|module|vm|async_hooks)$|^#/)).toEqual([]);
  const BYPASS = /^(globalThis\.)?(fetch|WebSocket|require|eval|Function|process\.(getBuiltinModule|binding))$/;
  const isBypass = (node) =>
    ts.isCallOrNewExpression(node) &&
    (node.expression.kind === ts.SyntaxKind.ImportKeyword
      ? !ts.isStringLiteral(node.arguments[0])
      : BYPASS.test(node.expression.getText()));
  expect(files.filter((path) => nodesOf.get(path).some(isBypass))).toEqual([]);
});

it.each([
  ['compiler/link/link.ts', 'compiler/compile.ts'],
  ['support/disk/transaction.ts', 'project/sync/apply.ts'],
])('%s has one caller', (path, caller) => {
  expect(internal.filter(({ target }) => target === path).map((each) => each.path)).toEqual([caller]);
});

it('project/ sees nothing of the compiler but a Build, and has at most six loose files', () => {
  const seeing = internal.filter(({ path, target }) => isIn(path, 'project') && target === 'model/compilation.ts');
  const takesProgram = (path) => nodesOf.get(path).some((node) => ts.isIdentifier(node) && node.text === 'Program');
  expect([seeing, files.filter((path) => isIn(path, 'project') && takesProgram(path))]).toEqual([[], []]);
  expect(files.filter((path) => posix.dirname(path) === 'project').length).toBeLessThanOrEqual(6);
});

it('no files form a cycle', () => {
  const finished = new Set();
  const visit = (path, chain) => {
    expect(chain.includes(path) ? [...chain, path].join(' → ') : '').toBe('');
    if (finished.has(path)) return;
    for (const { target } of internal.filter((each) => each.path === path)) visit(target, [...chain, path]);
    finished.add(path);
  };
  for (const path of files) visit(path, []);
});

/** An empty collection, or a call that makes a cache. What `perFile` knows goes with its file, so it does not count. */
const HOLDS_STATE = /^(\[\]$|\{\}$|new (Weak)?(Map|Set)(<.*>)?\(\)|(memoize|remembering|once|memory)(<.*>)?\()/s;

/** The top-level variables of a file that can change. */
const stateIn = (path) =>
  nodesOf
    .get(path)
    .filter((node) => ts.isVariableDeclaration(node) && ts.isSourceFile(node.parent.parent.parent))
    .filter(
      ({ parent, initializer }) => !(parent.flags & ts.NodeFlags.Const) || HOLDS_STATE.test(initializer?.getText()),
    )
    .map(({ name }) => `${path}: ${name.getText()}`);

it('no file keeps state between calls, apart from the caches of texts, parses, patterns and folder indexes', () => {
  // The page's script runs in a browser, once for each visit.
  expect(outside(files, 'compiler/emit/chat/page/browser').flatMap(stateIn)).toEqual([
    'compiler/read/mentions/named-files.ts: fileNamePattern',
    'support/base/files.ts: texts',
    'support/base/source-tree.ts: indexes',
    'support/syntax/csv.ts: parserFor',
    'support/syntax/json.ts: parseText',
    'support/syntax/json.ts: treeOf',
    'support/syntax/toml.ts: parseText',
    'support/syntax/yaml.ts: parseText',
  ]);
});
