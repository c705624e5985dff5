// What users may rely on in every later release. A snapshot here may gain lines, but never lose one.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { CONFIG_KEYS } from '../src/author/bundle-config.ts';
import { flagLabel, usageOf } from '../src/cli/help.ts';
import { COMMANDS } from '../src/cli/table/index.ts';
import { CODES } from '../src/support/base/codes.ts';
import { writeArchive } from '../src/support/syntax/tar-write.ts';
import { frostpack, isFullRun, pathsIn, ROOT, read, scratch, succeed, write } from './support/index.ts';

const pinned = (name) => join(ROOT, 'test/pinned', name);

it('the exports and their types', async () => {
  const api = await import(pathToFileURL(join(ROOT, 'dist/lib/index.mjs')).href);
  expect(Object.keys(api).sort().join(' ')).toBe(
    'FrostpackError accept approve audit build check createCatalog defineConfig diff doctor info install newCi outdated pack sbom search status uninstall update verify version watch web',
  );
  // The order of declarations is the bundler's business, so each is pinned on its own.
  const declarations = read(ROOT, 'dist/lib/index.d.mts')
    .replace(/ *\/\*\*[\s\S]*?\*\/\n?/g, '')
    .replace(/\n+/g, '\n')
    .split(/^(?=[a-z])/m);
  const pins = read(pinned('api.txt')).split(/^(?=[a-z])/m);
  expect(declarations.sort()).toEqual(pins.sort());
});

it('the commands, flags, config keys and diagnostic codes', async () => {
  const commands = COMMANDS.map((command) => [
    usageOf(command),
    ...Object.entries(command.flags).map(([name, flag]) => `  ${flagLabel(name, flag)}`),
  ]);
  await expect(`${[...commands.flat(), ...CONFIG_KEYS, ...Object.keys(CODES)].join('\n')}\n`).toMatchFileSnapshot(
    pinned('names.txt'),
  );
});

// Each file holds a folder that frostpack wrote, as paths and texts. They are never made again.
describe.runIf(isFullRun)('what was stored at format version 1', () => {
  const { project, pack } = JSON.parse(readFileSync(pinned('version-1.json'), 'utf8'));
  const archive = writeArchive(
    new Map(Object.entries(pack).map(([path, text]) => [path, { bytes: Buffer.from(text), executable: false }])),
  );
  const SKILL = '.claude/skills/feed/SKILL.md';

  it('a project verifies, and updates with its answers and an edit', () => {
    const cwd = scratch(project);
    succeed(['verify'], { cwd });
    write(cwd, {
      [SKILL]: read(cwd, SKILL).replace('one', 'mine'),
      'core/feed/SKILL.md': read(cwd, SKILL).replace('three', 'theirs'),
    });
    succeed(['update'], { cwd });
    expect(read(cwd, SKILL)).toContain('mine\ntwo\ntheirs');
    expect(read(cwd, '_bmad/core/config.yaml')).toMatch(/size: big\nuser_name: Ada/);
  });

  it('a project stays as it is under --frozen', () => {
    const cwd = scratch(project);
    succeed(['install', '--frozen'], { cwd });
    succeed(['verify'], { cwd });
    expect(read(cwd, 'frostpack.lock')).toBe(project['frostpack.lock']);
  });

  describe('a lock whose sources this release compiles to other bytes', () => {
    // Each character stands for one byte, since not all of these files are UTF-8.
    const texts = JSON.parse(readFileSync(pinned('version-1-clone.json'), 'utf8'));
    const clone = () =>
      scratch(Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, Buffer.from(text, 'latin1')])));

    it('installs under --frozen, says so, keeps its bytes and verifies', () => {
      const cwd = clone();
      expect(succeed(['install', '--frozen'], { cwd }).stderr).toContain('The sources are as locked');
      expect(read(cwd, 'frostpack.lock')).toBe(texts['frostpack.lock']);
      succeed(['verify'], { cwd });
      succeed(['install'], { cwd });
      expect(succeed(['install', '--frozen'], { cwd }).stderr).not.toContain('The sources are as locked');
    });

    it('does so with newer built-in modules too', () => {
      const lock = JSON.parse(texts['frostpack.lock']);
      Object.assign(lock.modules.core, { version: '0.0.1', integrity: 'sha256-older' });
      const cwd = write(clone(), { 'frostpack.lock': JSON.stringify(lock) });
      succeed(['install', '--frozen'], { cwd });
      succeed(['verify'], { cwd });
    });

    it.each([
      ['a source has changed', { 'zoo/skills/feed/run.ps1': 'other' }, []],
      ['an answer is given', {}, ['--output-folder', 'elsewhere']],
      ['a module is added', {}, ['builtin:delivery']],
    ])('still fails if %s', (_, files, args) => {
      expect(frostpack(['install', '--frozen', ...args], { cwd: write(clone(), files) }).stderr).toContain(
        'LOCK_OUTDATED',
      );
    });
  });

  it('a signed pack installs', () => {
    const cwd = scratch({ 'core.tgz': archive });
    succeed(['install', './core.tgz', '--trust', JSON.parse(pack['frostpack-seal.json']).signer], { cwd });
    expect(pathsIn(join(cwd, '.claude/skills'))).toEqual(['bmad-agent-keeper/SKILL.md', 'feed/SKILL.md']);
  });

  it('a journal is undone', () => {
    const { files } = JSON.parse(project['_bmad/.frostpack/state.json']);
    const { [SKILL]: old, ...rest } = project;
    const journal = { journalVersion: 1, entries: [{ path: SKILL, before: files[SKILL] }] };
    succeed(['verify'], {
      cwd: scratch({ ...rest, '.frostpack-work/journal.json': JSON.stringify(journal), '.frostpack-work/old/0': old }),
    });
  });

  it('a build record is honoured', () => {
    const hash = JSON.parse(project['_bmad/.frostpack/state.json']).files[SKILL];
    const out = scratch({
      '.frostpack-build.json': JSON.stringify({ recordVersion: 1, files: { 'stale.md': hash } }),
      'stale.md': project[SKILL],
    });
    succeed(['build', 'builtin:core', '--out', out]);
    expect(pathsIn(out)).not.toContain('stale.md');
  });
});

describe.runIf(isFullRun)('what was stored at format version 2', () => {
  const { project, home, pack } = JSON.parse(readFileSync(pinned('version-2.json'), 'utf8'));
  const SKILL = '.claude/skills/tidy/SKILL.md';

  it('a project verifies, and updates with its patch, its approval, its selection, its names and its answers', () => {
    const cwd = scratch(project);
    succeed(['verify'], { cwd });
    succeed(['install'], { cwd });
    write(cwd, { 'kit/skills/tidy/SKILL.md': project['kit/skills/tidy/SKILL.md'].replace('three', 'theirs') });
    succeed(['update'], { cwd });
    expect(read(cwd, SKILL)).toContain('mine\ntwo\ntheirs');
    expect(read(cwd, '.claude/settings.json')).toContain('echo bye');
    expect(read(cwd, '_bmad/core/agents/keeper.md')).toContain('Sounds brisk.');
    expect(readdirSync(join(cwd, '.claude/skills'))).toEqual(['bmad-agent-keeper', 'feed', 'kit-feed', 'tidy']);
  });

  it.each([
    ['a file that it did not cover has changed', { 'kit/skills/tidy/steps.txt': 'new\n' }],
    ['it had lapsed', { 'frostpack.lock': project['frostpack.lock'].replace(/("approved": "sha256-)./, '$1x') }],
  ])('its approval does not carry over if %s', (_, files) => {
    const { code, stderr } = frostpack(['install'], { cwd: scratch({ ...project, ...files }) });
    expect([code, stderr]).toEqual([1, expect.stringContaining('APPROVAL_CHANGED')]);
  });

  it('a clone of it is restored under --frozen', () => {
    const tracked = Object.entries(project).filter(([path]) => /^(core|kit|_bmad\/custom)\/|^frostpack/.test(path));
    const cwd = scratch(Object.fromEntries(tracked));
    succeed(['install', '--frozen'], { cwd });
    expect([read(cwd, SKILL), read(cwd, 'frostpack.lock')]).toEqual([project[SKILL], project['frostpack.lock']]);
  });

  it('a project with a selection for all its sources is restored under --frozen, and then gets a manifest that says the same', () => {
    const tracked = Object.entries(project).filter(([path]) => /^(core|kit|_bmad\/custom)\//.test(path));
    // `--only` leaves the hooks out, and with them what they had set up.
    const old = JSON.parse(project['frostpack.lock'], (key, value) =>
      /^(approved|shared)$/.test(key) ? undefined : value,
    );
    const lock = JSON.stringify({ ...old, options: { ...old.options, only: ['tidy'] } });
    const cwd = scratch({
      ...Object.fromEntries(tracked),
      'frostpack.lock': lock,
      'bmad-config.yaml': 'policy: {deny: "npm:*"}\n',
    });
    succeed(['install', '--frozen'], { cwd });
    expect([read(cwd, 'frostpack.lock'), pathsIn(cwd).includes('frostpack.yaml')]).toEqual([lock, false]);
    succeed(['install'], { cwd });
    expect(read(cwd, 'frostpack.yaml')).toMatch(/source: \.\/kit\n +skills: \[tidy\].*tone: brisk.*deny: \[npm:\*\]/s);
    expect([readdirSync(join(cwd, '.claude/skills')), read(cwd, SKILL)]).toEqual([['tidy'], project[SKILL]]);
    succeed(['audit'], { cwd });
  });

  it('a pack installs', () => {
    const files = Object.entries(pack).map(([path, text]) => [path, { bytes: Buffer.from(text), executable: false }]);
    const cwd = scratch({ 'kit.tgz': writeArchive(new Map(files)) });
    succeed(['install', './kit.tgz', '--approve', 'kit'], { cwd });
    expect([read(cwd, SKILL), read(cwd, '.claude/settings.json')]).toEqual([
      project['kit/skills/tidy/SKILL.md'],
      expect.stringContaining('echo bye'),
    ]);
  });

  it("a global install is known, and can be taken out of the user's home", () => {
    const folder = scratch(home);
    succeed(['uninstall', '--global', '--yes'], { env: { HOME: folder, USERPROFILE: folder } });
    expect(pathsIn(folder)).toEqual([]);
  });
});
