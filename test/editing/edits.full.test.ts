import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { install, status, uninstall, update, verify } from '../../src/index.ts';
import { frostpack, pathsIn, ROOT, read, scratch, snapshot, succeed, write } from '../support/index.ts';
import { FEED, feed, skill, zoo } from '../support/modules.ts';

async function setUp(files = {}, options = {}, mine = {}) {
  const [source, directory] = [scratch(zoo(files), 'zoo'), scratch(mine)];
  await install({ directory, sources: [source], ...options });
  return { source, directory, release: (changes) => write(source, { 'skills/feed/SKILL.md': feed(changes) }) };
}

describe('edits', () => {
  it('merges an edit with a new version, and keeps a file added beside it', async () => {
    const { directory, release } = await setUp();
    write(directory, { [FEED]: feed({ 1: 'mine' }), '.claude/skills/feed/notes.md': 'notes' });
    release({ 2: 'next door', 20: 'theirs' });
    expect(succeed(['update'], { cwd: directory }).stdout).toContain(`Merged your edits with the new version: ${FEED}`);
    expect(read(directory, FEED)).toBe(feed({ 1: 'mine', 2: 'next door', 20: 'theirs' }));
    expect(read(directory, '.claude/skills/feed/notes.md')).toBe('notes');
    release({ 25: 'later' });
    await update({ directory });
    expect(read(directory, FEED)).toBe(feed({ 1: 'mine', 25: 'later' }));
  });

  it('keeps CRLF and bytes that are not UTF-8 in a merge', async () => {
    const { directory, release } = await setUp();
    const saved = (changes) => Buffer.from(feed(changes).replaceAll('\n', '\r\n'), 'latin1');
    write(directory, { [FEED]: saved({ 1: 'café' }) });
    release({ 20: 'theirs' });
    await update({ directory });
    expect(snapshot(directory)[FEED]).toBe(snapshot(scratch({ a: saved({ 1: 'café', 20: 'theirs' }) })).a);
  });

  it("on a clash keeps the user's text in use, saves the new version beside it, and exits 1", async () => {
    const { directory: cwd, release } = await setUp();
    write(cwd, { [FEED]: feed({ 5: 'mine' }) });
    release({ 5: 'theirs' });
    expect(frostpack(['update'], { cwd })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`both changed ${FEED}`),
    });
    expect([read(cwd, FEED), read(cwd, `${FEED}.frostpack-new`)]).toEqual([feed({ 5: 'mine' }), feed({ 5: 'theirs' })]);
    expect(succeed(['status'], { cwd }).stdout).toContain('conflict');
    expect(succeed(['install'], { cwd }).stdout).toContain(`still waits for you in ${FEED}.frostpack-new`);

    release({ 5: 'theirs', 25: 'later' });
    expect(frostpack(['update'], { cwd }).code).toBe(1);
    expect(read(cwd, `${FEED}.frostpack-new`)).toBe(feed({ 5: 'theirs', 25: 'later' }));
    write(cwd, { [`${FEED}.frostpack-new`]: 'half resolved' });
    release({ 5: 'third' });
    await update({ directory: cwd });
    expect([read(cwd, `${FEED}.frostpack-new`), read(cwd, `${FEED}.frostpack-new.2`)]).toEqual([
      'half resolved',
      feed({ 5: 'third' }),
    ]);
  });

  it('lists edits, shows them, and with --force restores after a backup that later runs leave alone', async () => {
    const { directory: cwd } = await setUp();
    for (const text of ['first', 'second']) {
      write(cwd, { [FEED]: feed({ 3: text }) });
      succeed(['install'], { cwd });
      expect(succeed(['status', '--diff'], { cwd }).stdout).toContain(`@@ -8,1 +8,1 @@\n-line 3\n+${text}\n`);
      succeed(['install', '--force'], { cwd });
      succeed(['verify'], { cwd });
    }
    succeed(['uninstall', '--yes'], { cwd });
    expect([1, 2].map((run) => read(cwd, `_bmad/_backup/${run}`, FEED))).toEqual([
      feed({ 3: 'first' }),
      feed({ 3: 'second' }),
    ]);
  });

  it('keeps a hand edit of config.yaml when another answer changes', async () => {
    const { directory } = await setUp();
    const path = '_bmad/zoo/config.yaml';
    write(directory, {
      [path]: `${read(directory, path).replace('communication_language: English', 'communication_language: Welsh')}mine: 1\n`,
    });
    await install({ directory, answers: { core: { user_name: 'Bo' } } });
    expect(read(directory, path)).toMatch(/user_name: Bo\ncommunication_language: Welsh\n[\s\S]*mine: 1\n$/);
  });

  it('removes what the new version drops from every tool, unless it was edited', async () => {
    const { source, directory } = await setUp(
      { 'skills/old/SKILL.md': skill('old') },
      { tools: ['claude-code', 'codex'] },
    );
    write(directory, { '.agents/skills/old/SKILL.md': 'mine' });
    rmSync(join(source, 'skills/old'), { recursive: true });
    expect(succeed(['update'], { cwd: directory }).stdout).toContain(
      'because it has changes: .agents/skills/old/SKILL.md',
    );
    expect(pathsIn(directory).filter((path) => path.includes('/old/'))).toEqual(['.agents/skills/old/SKILL.md']);
    expect(existsSync(join(directory, '.claude/skills/old'))).toBe(false);
    await update({ directory });
    write(source, { 'skills/old/SKILL.md': skill('old') });
    expect((await update({ directory })).changes).toContainEqual({
      action: 'keep',
      path: '.agents/skills/old/SKILL.md',
    });
  });

  it('lets a file become a folder, and back', async () => {
    const { source, directory } = await setUp({ data: 'file' });
    for (const path of ['data/inner/a.txt', 'data']) {
      rmSync(join(source, 'data'), { recursive: true });
      write(source, { [path]: path });
      await update({ directory });
      expect(read(directory, '_bmad/zoo', path)).toBe(path);
    }
  });

  it('notices a changed source file that has an older time, and otherwise touches nothing', async () => {
    const { source, directory, release } = await setUp();
    const times = () =>
      [directory, ...pathsIn(directory).map((path) => join(directory, path))].map((path) => statSync(path).ctimeMs);
    const before = times();
    expect((await install({ directory })).changed).toBe(false);
    release({ 1: 'LINE 1' });
    utimesSync(join(source, 'skills/feed/SKILL.md'), 1000, 1000);
    expect(succeed(['install', '--dry-run'], { cwd: directory }).stdout).toContain(`update  ${FEED}`);
    expect(times()).toEqual(before);
    await install({ directory });
    expect(read(directory, FEED)).toContain('LINE 1');
  });
});

describe('ownership', () => {
  const MINE = {
    '.claude/skills/bmad-mine/SKILL.md': 'mine',
    'CLAUDE.md': 'mine',
    '.github/copilot-instructions.md': 'mine',
  };

  it("leaves the user's files through install, update and uninstall, and then nothing of ours", async () => {
    const { directory, release } = await setUp({}, {}, MINE);
    expect((await status({ directory })).tools).toEqual(['claude-code', 'github-copilot']);
    release({ 1: 'new' });
    await update({ directory });
    await uninstall({ directory });
    expect(snapshot(directory)).toEqual(snapshot(scratch(MINE)));
    expect(readdirSync(directory).sort()).toEqual(['.claude', '.github', 'CLAUDE.md']);
  });

  it('refuses a source that lies where it would be installed', () => {
    const cwd = scratch({ [FEED]: feed() });
    expect(frostpack(['install', './.claude/skills/feed'], { cwd }).stderr).toContain('lies where we would install');
    expect(pathsIn(cwd)).toEqual([FEED]);
  });

  it('knows its tool files from the lock when all of _bmad is gone', async () => {
    const { directory } = await setUp();
    write(directory, { [FEED]: feed({ 1: 'mine' }) });
    for (const command of [install, uninstall]) {
      rmSync(join(directory, '_bmad'), { recursive: true });
      await command({ directory });
    }
    expect(snapshot(directory)).toEqual(snapshot(scratch({ [FEED]: feed({ 1: 'mine' }) })));
  });

  it('mends damaged state, and keeps personal files ignored after an uninstall', async () => {
    const { directory } = await setUp({}, { answers: { core: { user_name: 'Ada' } } });
    const before = snapshot(directory);
    await install({ directory: write(directory, { '_bmad/.frostpack/state.json': '{' }) });
    expect(snapshot(directory)).toEqual(before);
    await uninstall({ directory: write(directory, { '_bmad/custom/feed.user.toml': '' }) });
    expect(pathsIn(directory)).toEqual(['_bmad/.gitignore', '_bmad/custom/feed.user.toml']);
  });

  it("keeps a plugin's data ignored after an uninstall", async () => {
    const { directory } = await setUp();
    const data = '_bmad/.frostpack/data/zoo/logins.json';
    await uninstall({ directory: write(directory, { [data]: '{}' }) });
    expect(pathsIn(directory)).toEqual([data, '_bmad/.gitignore']);
  });

  it('says what uninstall left', async () => {
    const { directory: cwd } = await setUp();
    const mine = {
      [FEED]: 'edited',
      '_bmad/_config/agents/core-master.customize.yaml': 'memories: [a]',
      '_bmad/custom/feed.toml': 'x = 1',
    };
    const { stdout } = succeed(['uninstall', '--yes'], { cwd: write(cwd, mine) });
    expect(snapshot(cwd)).toEqual(snapshot(scratch(mine)));
    for (const path of Object.keys(mine)) expect(stdout).toContain(path);
  });

  it.each([
    ['a file', (directory) => write(directory, { [FEED]: 'mine' }), FEED],
    ['a link', (directory, outside) => symlinkSync(join(outside, 'target'), join(directory, FEED)), FEED],
    ['a dangling link', (directory, outside) => symlinkSync(join(outside, 'none'), join(directory, FEED)), FEED],
    [
      'a folder link that leaves the project',
      (directory, outside) => symlinkSync(outside, join(directory, '_bmad')),
      '_bmad',
    ],
  ])('refuses %s in the way, by name', (_, place, name) => {
    const [cwd, outside] = [scratch(), scratch({ target: 'outside' })];
    mkdirSync(join(cwd, '.claude/skills/feed'), { recursive: true });
    place(cwd, outside);
    const [before, { ino }] = [pathsIn(cwd), lstatSync(join(cwd, name))];
    expect(frostpack(['install', scratch(zoo())], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`PATH_TAKEN: ${name} `),
    });
    expect([pathsIn(cwd), lstatSync(join(cwd, name)).ino, pathsIn(outside), read(outside, 'target')]).toEqual([
      before,
      ino,
      ['target'],
      'outside',
    ]);
  });

  it('works through a link that stays in the project, also when one of the two tools is dropped', async () => {
    const [directory, source] = [
      scratch({ '.agents/skills/.keep': '', '.claude/settings.json': '{}' }),
      scratch(zoo()),
    ];
    symlinkSync('../.agents/skills', join(directory, '.claude/skills'));
    await install({ directory, sources: [source], tools: ['claude-code', 'codex'] });
    write(source, { 'skills/feed/SKILL.md': feed({ 1: 'new' }) });
    await update({ directory });
    await install({ directory, tools: ['codex'] });
    expect((await verify({ directory })).ok).toBe(true);
    expect(read(directory, FEED)).toBe(feed({ 1: 'new' }));
  });

  it.each([['_bmad/_config'], ['_bmad/_config', '_bmad/.frostpack']])(
    'rebuilds from the lock after losing %s, and deletes nothing',
    async (...lost) => {
      const { directory: cwd } = await setUp();
      write(cwd, { '_bmad/zoo/mine.md': 'mine', [FEED]: feed({ 1: 'mine' }) });
      const before = snapshot(cwd);
      for (const folder of lost) rmSync(join(cwd, folder), { recursive: true });
      expect(frostpack(['verify'], { cwd }).code).toBe(1);
      expect(succeed(['install'], { cwd }).stderr).toMatch(/_config.* was missing/);
      expect(snapshot(cwd)).toEqual(before);
    },
  );

  it('does not believe a manifest that was edited to match an edit, or to claim a file', async () => {
    const { directory, release } = await setUp();
    const [path, manifest] = ['_bmad/zoo/skills/feed/SKILL.md', '_bmad/_config/files-manifest.csv'];
    const old = snapshot(directory)[path];
    write(directory, { [path]: feed({ 1: 'mine' }), '_bmad/mine.md': 'mine' });
    const now = snapshot(directory);
    write(directory, {
      [manifest]: `${read(directory, manifest).replace(old, now[path])}"md","mine","x","mine.md","${now['_bmad/mine.md']}"\n`,
    });
    expect((await verify({ directory })).problems).toEqual([{ path: manifest, problem: 'changed' }]);
    release({ 20: 'theirs' });
    await update({ directory });
    expect([read(directory, path), read(directory, '_bmad/mine.md')]).toEqual([
      feed({ 1: 'mine', 20: 'theirs' }),
      'mine',
    ]);
  });
});

describe('modules', () => {
  const farm = (descriptor = '') =>
    scratch({ 'module.yaml': `code: farm\n${descriptor}`, 'skills/milk/SKILL.md': skill('milk') });
  const codes = async (directory) => (await status({ directory })).modules.map(({ code }) => code);

  it('adds one without touching the other, keeps both through an update, and will not strand one', async () => {
    const { directory } = await setUp();
    const zoos = () =>
      pathsIn(directory)
        .filter((path) => /\/(zoo|feed)\//.test(path))
        .map((path) => statSync(join(directory, path)).ctimeMs);
    const before = zoos();
    const source = farm('dependencies: [zoo]');
    await install({ directory, sources: [source] });
    succeed(['update', '--yes'], { cwd: directory });
    succeed(['install', '--action', 'quick-update', '--yes'], { cwd: directory });
    expect([await codes(directory), zoos()]).toEqual([['core', 'farm', 'zoo'], before]);
    for (const code of ['zoo', 'core']) {
      expect(frostpack(['uninstall', code], { cwd: directory })).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('STILL_NEEDED'),
      });
    }
    rmSync(source, { recursive: true });
    await uninstall({ directory, modules: ['farm'] });
    expect([await codes(directory), pathsIn(directory).filter((path) => /farm|milk/.test(path))]).toEqual([
      ['core', 'zoo'],
      [],
    ]);
  });

  it('without the lock, goes by the manifest, or else asks for the sources rather than drop a module, and can still uninstall', async () => {
    const { source, directory: cwd } = await setUp(
      {},
      { tools: ['codex'], answers: { core: { output_folder: 'wiki' } } },
    );
    const before = snapshot(cwd);
    rmSync(join(cwd, 'frostpack.lock'));
    succeed(['install'], { cwd });
    expect(snapshot(cwd)).toEqual(before);
    for (const name of ['frostpack.lock', 'frostpack.yaml']) rmSync(join(cwd, name));
    expect(frostpack(['install'], { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining('"zoo"') });
    succeed(['install', source], { cwd });
    expect(snapshot(cwd)).toEqual(before);
    rmSync(join(cwd, 'frostpack.lock'));
    succeed(['uninstall', '--yes'], { cwd });
    expect(pathsIn(cwd)).toEqual([]);
  });

  it('keeps the working install when a source gets a typo', async () => {
    const { source, directory: cwd } = await setUp();
    const before = snapshot(cwd);
    write(source, { 'module.yaml': 'code: zoo\nname: "Zoo\n' });
    expect(frostpack(['update'], { cwd })).toMatchObject({ code: 1, stderr: expect.stringMatching(/module\.yaml:\d/) });
    expect(snapshot(cwd)).toEqual(before);
  });

  it('takes the default of a new question, and names one that has none', async () => {
    const { source, directory: cwd } = await setUp();
    write(source, { 'module.yaml': 'code: zoo\nversion: 2.0.0\nsize: {prompt: Size, default: big}\n' });
    expect(succeed(['update'], { cwd }).stdout).toContain('zoo 1.0.0 → 2.0.0');
    expect(read(cwd, '_bmad/zoo/config.yaml')).toContain('size: big');
    write(source, { 'module.yaml': 'code: zoo\nkey: {prompt: Key, required: true}\n' });
    expect(frostpack(['update'], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--set zoo.key='),
    });
  });

  it('never nests _bmad, and names a parent that has an install', async () => {
    const { source, directory } = await setUp();
    expect(succeed(['install', '--directory', './_bmad'], { cwd: directory }).stderr).toContain(directory);
    expect(existsSync(join(directory, '_bmad/_bmad'))).toBe(false);
    expect(succeed(['install', source, '--directory', 'app'], { cwd: directory }).stderr).toContain(
      `parent folder ${directory}`,
    );
    succeed(['verify'], { cwd: join(directory, '.claude/skills') });
  });
});

describe('an install that follows one with the same input', () => {
  const OVERRIDE = '_bmad/_config/agents/core-master.customize.yaml';

  it.each([
    ['a new source file', ({ source }) => write(source, { 'new.md': '' }), '_bmad/zoo/new.md'],
    [
      'a changed descriptor',
      ({ source }) => write(source, { 'module.yaml': 'code: zoo\nversion: 1.0.1\n' }),
      '_bmad/_config/manifest.yaml',
    ],
    ['a deleted file', ({ directory }) => rmSync(join(directory, FEED)), FEED],
    ['a deleted stub', ({ directory }) => rmSync(join(directory, OVERRIDE)), OVERRIDE],
    [
      'an override',
      ({ directory }) => write(directory, { [OVERRIDE]: 'memories: [a]' }),
      '_bmad/core/agents/master.md',
    ],
    [
      'an edited lock',
      ({ directory }) =>
        write(directory, { 'frostpack.lock': read(directory, 'frostpack.lock').replace('English', 'Welsh') }),
      '_bmad/zoo/config.yaml',
    ],
    [
      'a new plugin',
      ({ directory }) =>
        cpSync(join(ROOT, 'modules/decision-methods'), join(directory, 'plugins/decision-methods'), {
          recursive: true,
        }),
      '_bmad/_config/method-manifest.csv',
    ],
  ])('still notices %s', async (_, change, path) => {
    const project = await setUp();
    expect(await install({ directory: project.directory })).toMatchObject({
      changed: false,
      changes: [],
      tools: ['claude-code'],
    });
    change(project);
    expect((await install({ directory: project.directory })).changes.map((each) => each.path)).toContain(path);
  });
});
