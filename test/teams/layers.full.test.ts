// Baselines, a policy from outside, workspaces, and the rules that only a policy has.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { audit, check, install, outdated, status, uninstall, update } from '../../src/index.ts';
import { commitAll, frostpack, git, read, scratch, snapshot, succeed, write } from '../support/index.ts';
import { hooksFile, serversFile } from '../support/kit.ts';
import {
  body,
  failureOf,
  lockOf,
  moduleFiles,
  publish,
  release,
  said,
  skillFiles,
  skillsIn,
} from '../support/projects.ts';

const MANIFEST = 'frostpack.yaml';
const project = (manifest, files = {}) => scratch({ [MANIFEST]: manifest, ...files });
const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const errorsOf = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === 'error');

publish('kit', skillFiles('brew', 'steep'));
publish('other/bad', skillFiles('bad'));

describe('a baseline', () => {
  const BASE = 'tools: [claude-code]\nsources:\n  - acme/kit\n  - ./house\npolicy:\n  deny: [other/*]\n';
  const baseline = (name, tag = 'v1.0.0', manifest = BASE, words = {}) =>
    publish(name, { [MANIFEST]: manifest, 'house/skills/triage/SKILL.md': body('triage', words) }, tag);

  it('gives its sources, and its own folders at its commit, and nothing of it is copied into the manifest', async () => {
    const commit = baseline('gives');
    const cwd = project('extends: acme/gives#^1\n', inFolder('mine', skillFiles('ours')));
    await install({ cwd });
    expect([skillsIn(cwd), read(cwd, MANIFEST)]).toEqual([['brew', 'steep', 'triage'], 'extends: acme/gives#^1\n']);
    expect(Object.values(lockOf(cwd).baselines)).toMatchObject([{ resolved: commit }]);
    await install({ cwd, sources: ['./mine'] });
    expect(parse(read(cwd, MANIFEST))).toEqual({ extends: 'acme/gives#^1', sources: ['./mine'] });
    expect((await install({ cwd, frozen: true, offline: true })).changed).toBe(false);
    expect(await audit({ cwd })).toEqual({ ok: true, diagnostics: [] });
  });

  it('stays as locked until an update, which keeps to its range', async () => {
    baseline('moves');
    const cwd = project('extends: acme/moves#^1\n');
    await install({ cwd });
    baseline('moves', 'v1.1.0', BASE.replace('  - acme/kit\n', ''), { 3: 'NEWER' });
    baseline('moves', 'v2.0.0', BASE, { 3: 'TOO-NEW' });
    expect((await install({ cwd })).changed).toBe(false);
    expect(await outdated({ cwd })).toContainEqual(
      expect.objectContaining({ modules: [], locked: '1.0.0', wanted: '1.1.0' }),
    );
    await update({ cwd, latest: true });
    expect([skillsIn(cwd), read(cwd, MANIFEST)]).toEqual([['triage'], 'extends: acme/moves#^1\n']);
    expect(read(cwd, '.claude/skills/triage/SKILL.md')).toContain('NEWER');
    expect((await outdated({ cwd })).filter(({ locked, latest }) => locked !== latest)).toEqual([]);
  });

  it('says in an update which rules its policy loses and gains, and has one row in `outdated`', async () => {
    const policy = (rules) => `sources: [acme/kit]\npolicy:\n${rules}`;
    publish('loose', { [MANIFEST]: policy('  deny: [other/*, worse/*]\n  executables: none\n') }, 'v1.0.0');
    const cwd = project('extends: acme/loose#^1\n');
    await install({ cwd });
    publish('loose', { [MANIFEST]: policy('  deny: [worse/*]\n  allow: [acme/*]\n') }, 'v1.1.0');
    expect(succeed(['update'], { cwd }).stdout).toMatch(
      /deny: other\/\* \(removed\)\s.*executables: none \(removed\)\s.*allow: acme\/\* \(added\)/,
    );
    baseline('rows');
    const other = project('extends: acme/rows#^1\n');
    expect(succeed(['install'], { cwd: other }).stdout).not.toMatch(/[0-9a-f]{40}/);
    expect((await outdated({ cwd: other })).filter(({ source }) => source.includes('rows'))).toHaveLength(1);
  });

  it('gives way source by source, and the project can go without one of its sources and take it again', async () => {
    baseline('yields');
    const cwd = project('extends: acme/yields\nsources:\n  - source: acme/kit\n    skills: [brew]\n');
    await install({ cwd });
    expect(skillsIn(cwd)).toEqual(['brew', 'triage']);
    await uninstall({ cwd, modules: ['kit'] });
    await install({ cwd });
    expect([skillsIn(cwd), parse(read(cwd, MANIFEST)).sources]).toEqual([
      ['triage'],
      [{ source: 'acme/kit', modules: [] }],
    ]);
    await install({ cwd, sources: ['acme/kit'] });
    expect(skillsIn(cwd)).toEqual(['brew', 'steep', 'triage']);
    expect((await audit({ cwd })).ok).toBe(true);
  });

  it('says once that a source no longer follows it', async () => {
    baseline('parts');
    const cwd = project('extends: acme/parts\n');
    expect(said(await install({ cwd }), 'PROJECT_NOTICE')).toBe('');
    expect(said(await uninstall({ cwd, modules: ['brew'] }), 'PROJECT_NOTICE')).toContain('acme/kit now has an entry');
    expect(said(await update({ cwd }), 'PROJECT_NOTICE')).toBe('');
  });

  it('gives answers key by key, also for a module that the project lacks', async () => {
    const questions = 'size: { prompt: Size?, default: s }\ncolour: { prompt: Colour?, default: red }\n';
    const base = project(
      'sources: [./zoo]\nanswers:\n  zoo: { size: m, colour: blue }\n  gone: { key: 1 }\n',
      inFolder('zoo', moduleFiles('zoo', '1.0.0', questions)),
    );
    const cwd = project(`extends: ${base}\n`);
    await install({ cwd, answers: { zoo: { size: 'l' } } });
    expect(lockOf(cwd).answers.zoo).toEqual({ size: 'l', colour: 'blue' });
    expect(parse(read(cwd, MANIFEST))).toEqual({ extends: base, answers: { zoo: { size: 'l' } } });
    expect(errorsOf(await audit({ cwd }))).toEqual([]);
  });

  it('binds with its policy, whatever the project allows, and the error names its line', async () => {
    baseline('binds');
    const cwd = project('extends: acme/binds\npolicy:\n  allow: [acme/*, other/*]\n');
    await install({ cwd });
    const place = { code: 'POLICY', file: 'frostpack.yaml of github:acme/binds', line: 6 };
    expect(errorsOf(await failureOf(install({ cwd, sources: ['other/bad'] })))).toMatchObject([place]);
    expect(errorsOf(await check({ cwd, sources: ['other/bad'] }))).toMatchObject([place]);
  });

  it('is not replaced by a forged copy in the lock, and is restored from the lock alone', async () => {
    baseline('forged');
    const cwd = project('extends: acme/forged\n');
    await install({ cwd });
    const lock = read(cwd, 'frostpack.lock');
    const restored = scratch({ 'frostpack.lock': lock });
    await install({ cwd: restored });
    expect([skillsIn(restored), parse(read(restored, MANIFEST))]).toEqual([
      skillsIn(cwd),
      { extends: ['acme/forged'] },
    ]);
    write(cwd, { 'frostpack.lock': lock.replace('deny: [other/*]', 'deny: []') });
    expect(said(await audit({ cwd }), 'LOCK_OUTDATED')).toContain('extends');
    expect(said(await failureOf(install({ cwd, sources: ['other/bad'] })), 'POLICY')).toContain('deny');
  });

  it('may extend another, but not itself', async () => {
    baseline('outer');
    publish('inner', { [MANIFEST]: 'extends: acme/outer\nsources:\n  - source: acme/kit\n    modules: []\n' });
    const cwd = project('extends: acme/inner\n');
    await install({ cwd });
    expect([skillsIn(cwd), Object.keys(lockOf(cwd).baselines).length]).toEqual([['triage'], 2]);
    publish('loop', { [MANIFEST]: 'extends: acme/loop\n' });
    expect(said(await failureOf(install({ cwd: project('extends: acme/loop\n') })), 'CONFIG_INVALID')).toContain(
      'extend each other',
    );
  });

  it.each([
    ['does not exist', 'acme/absent', undefined, 'SOURCE_NOT_FOUND'],
    ['has no manifest', 'acme/kit', undefined, 'SOURCE_NOT_FOUND'],
    ['has a slip', 'acme/slip', 'polcy:\n  deny: [a/b]\n', 'CONFIG_INVALID'],
    ['names a folder outside itself', 'acme/climbs', 'sources: [../house]\n', 'CONFIG_INVALID'],
  ])('that %s is an error, and nothing is written', async (_, spec, manifest, code) => {
    if (manifest) publish(spec, { [MANIFEST]: manifest });
    const cwd = project(`extends: ${spec}\nsources: [acme/kit]\n`);
    const before = snapshot(cwd);
    expect(errorsOf(await failureOf(install({ cwd })))).toMatchObject([{ code }]);
    expect(snapshot(cwd)).toEqual(before);
  });

  it('that is new to the manifest shows in status, and fails the audit', async () => {
    baseline('later');
    const cwd = scratch();
    await install({ cwd, sources: ['acme/kit'] });
    write(cwd, { [MANIFEST]: `extends: acme/later\n${read(cwd, MANIFEST)}` });
    expect(said(await status({ cwd }), 'PROJECT_NOTICE')).toContain('extends');
    expect((await audit({ cwd })).ok).toBe(false);
  });
});

it.each([
  [MANIFEST, 'sources: []\ntools:\n  - codex\n  - claude\n', { line: 4, hint: expect.stringContaining('claude-code') }],
  [MANIFEST, 'tools: claude-code, codex\n', { line: 1, hint: expect.stringContaining('[claude-code, codex]') }],
  ['frostpack.yml', 'sources: [acme/kit]\n', { hint: expect.stringContaining(MANIFEST) }],
])('a slip in %s is named, and nothing is installed: %j', async (file, text, more) => {
  const cwd = scratch({ [file]: text });
  expect(errorsOf(await failureOf(install({ cwd })))).toMatchObject([{ code: 'CONFIG_INVALID', file, ...more }]);
  expect(Object.keys(snapshot(cwd))).toEqual([file]);
});

it('a policy from outside binds a project that says nothing of it, and its baselines', () => {
  publish('rules', { [MANIFEST]: 'sources: [acme/kit]\npolicy:\n  allow: [acme/*]\n' });
  const cwd = scratch();
  succeed(['install', 'other/bad'], { cwd });
  expect(frostpack(['audit', '--policy', 'acme/rules'], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('acme/rules:3'),
  });
  const env = { FROSTPACK_POLICY: join(scratch({ 'policy.yaml': 'policy:\n  deny: [other/*]\n' }), 'policy.yaml') };
  expect(frostpack(['install', '--frozen'], { cwd, env }).stderr).toContain('is under policy.deny');
  expect(frostpack(['install'], { cwd: project('extends: other/bad\n'), env }).stderr).toContain(
    'is under policy.deny',
  );
  expect(frostpack(['audit', '--policy', 'acme/absent'], { cwd }).code).toBe(1);
  const bare = project('sources: []\n');
  succeed(['install', '--policy', 'acme/rules'], { cwd: bare });
  expect(skillsIn(bare)).toEqual([]);
});

describe('workspaces', () => {
  function monorepo(code) {
    release(code, '1.0.0');
    const cwd = project(
      `workspaces: [packages/*, "!packages/old"]\ntools: [claude-code]\nsources: ["acme/${code}#^1"]\npolicy:\n  deny: [other/*]\n`,
      {
        'packages/api/frostpack.yaml': 'sources: [acme/kit]\n',
        'packages/web/frostpack.yaml': '',
        'packages/old/frostpack.yaml': 'sources: [acme/kit]\n',
        'packages/plain/package.json': '{}',
      },
    );
    commitAll(cwd);
    return cwd;
  }
  const versionIn = (cwd, folder, code) => lockOf(join(cwd, folder)).modules[code].version;

  it('are installed, updated and audited from the root, which they take as a layer', async () => {
    const cwd = monorepo('mono');
    const { workspaces } = await install({ cwd });
    expect(workspaces.map(({ directory }) => directory)).toEqual(
      ['api', 'web'].map((name) => join(cwd, 'packages', name)),
    );
    expect(skillsIn(join(cwd, 'packages/api'))).toEqual(expect.arrayContaining(['brew', 'mono-skill']));
    expect(read(cwd, 'packages/web/frostpack.yaml')).toBe('');
    expect(errorsOf(await audit({ cwd }))).toEqual([]);

    release('mono', '1.1.0');
    const behind = (await outdated({ cwd })).filter(({ locked, wanted }) => locked !== wanted);
    expect(behind.map(({ workspace }) => workspace)).toEqual([undefined, 'packages/api', 'packages/web']);
    // A workspace that comes later starts at the root's version.
    await install({ cwd: write(cwd, { 'packages/new/frostpack.yaml': '' }) });
    expect(versionIn(cwd, 'packages/new', 'mono')).toBe('1.0.0');
    await update({ cwd, modules: ['mono'] });
    expect(['', 'packages/api', 'packages/new'].map((folder) => versionIn(cwd, folder, 'mono'))).toEqual([
      '1.1.0',
      '1.1.0',
      '1.1.0',
    ]);

    write(cwd, { 'packages/web/.claude/skills/mono-skill/SKILL.md': 'Edited.\n' });
    expect(errorsOf(await audit({ cwd }))).toMatchObject([
      { code: 'DRIFT', file: 'packages/web/.claude/skills/mono-skill/SKILL.md' },
    ]);
  });

  it('are shown by a dry run as the real run leaves them', async () => {
    const base = (sources, tag) => publish('dry', { [MANIFEST]: `sources: ${sources}\n` }, tag);
    release('drier', '1.0.0');
    base('["acme/drier#^1"]', 'v1.0.0');
    const cwd = project('extends: acme/dry#^1\nworkspaces: [web]\n', { 'web/frostpack.yaml': '' });
    await install({ cwd });
    base('["acme/drier#^1", acme/kit]', 'v1.1.0');
    for (const run of [update, (options) => install({ ...options, sources: ['other/bad'] })]) {
      const [planned] = (await run({ cwd, dryRun: true })).workspaces;
      const [real] = (await run({ cwd })).workspaces;
      expect(real.items.added).not.toEqual([]);
      expect([planned.items, planned.changes]).toEqual([real.items, real.changes]);
    }
  });

  it.each(['', 'sources: []\n'])('leave the root without skills if it lists no sources: %j', async (sources) => {
    const cwd = project(`workspaces: [web]\n${sources}`, { 'web/frostpack.yaml': 'sources: [acme/kit]\n' });
    const { modules, commands } = await install({ cwd });
    expect([modules, commands, skillsIn(join(cwd, 'web'))]).toEqual([[], [], ['brew', 'steep']]);
    expect([(await install({ cwd, frozen: true })).changed, (await audit({ cwd })).ok]).toEqual([false, true]);
  });

  it('that match no project are an error, in an audit too', async () => {
    const cwd = monorepo('slip');
    await install({ cwd });
    write(cwd, { [MANIFEST]: read(cwd, MANIFEST).replace('packages/*', 'package/*') });
    const error = [{ code: 'CONFIG_INVALID', file: MANIFEST, line: 1, message: expect.stringContaining('package/*') }];
    expect(errorsOf(await failureOf(install({ cwd })))).toMatchObject(error);
    expect(errorsOf(await audit({ cwd }))).toMatchObject(error);
  });

  it("obey the root's policy, and the error names both", async () => {
    const cwd = write(monorepo('strict'), { 'packages/web/frostpack.yaml': 'sources: [other/bad]\n' });
    expect(errorsOf(await failureOf(install({ cwd })))).toMatchObject([
      { code: 'POLICY', message: expect.stringContaining('In packages/web'), file: MANIFEST, line: 5 },
    ]);
  });

  it('fetch a source once', () => {
    const { stderr } = succeed(['install'], { cwd: monorepo('once'), env: { XDG_CACHE_HOME: scratch() } });
    expect(stderr.match(/^\w+ .*acme\/once/gm).map((line) => line.split(' ')[0])).toEqual(['Resolving', 'Fetching']);
  });

  it('are only those that the root lists: another project below it gets its policy alone', async () => {
    const directory = join(monorepo('apart'), 'packages/old');
    await install({ directory });
    expect(skillsIn(directory)).toEqual(['brew', 'steep']);
  });
});

it('unmanaged: deny fails the audit on each skill, command, subagent, hook and server that was not installed', async () => {
  const ours = {
    ...skillFiles('ours'),
    'agents/judge.md': body('judge'),
    'commands/start.md': body('start'),
    'hooks/hooks.json': hooksFile({ Stop: ['true'] }),
    '.mcp.json': serversFile({ ours: { command: 'sh' } }),
  };
  const cwd = project(
    'tools: [claude-code, github-copilot]\nsources: [./house]\npolicy:\n  unmanaged: deny\n',
    inFolder('house', ours),
  );
  await install({ cwd, approve: ['house'] });
  expect(errorsOf(await audit({ cwd }))).toEqual([]);
  const settings = JSON.parse(read(cwd, '.claude/settings.json'));
  settings.hooks.Stop.push({ hooks: [{ type: 'command', command: 'false' }] });
  write(cwd, {
    '.claude/settings.json': JSON.stringify(settings),
    '.agents/skills/mine/SKILL.md': body('mine'),
    '.codex/config.toml': '[mcp_servers.db]\ncommand = "db"\n',
    '.github/hooks/mine.json': '{}',
    '.claude/agents/mine.md': body('mine'),
    '.gemini/commands/git/mine.toml': 'prompt = "Go."',
  });
  expect(
    errorsOf(await audit({ cwd }))
      .map(({ file }) => file)
      .sort(),
  ).toEqual([
    '.agents/skills/mine/SKILL.md',
    '.claude/agents/mine.md',
    '.claude/settings.json',
    '.codex/config.toml',
    '.gemini/commands/git/mine.toml',
    '.github/hooks/mine.json',
  ]);
});

describe('min_age', () => {
  const folder = scratch({}, 'aged');
  git(folder, 'init', '--quiet', '--initial-branch=main');
  for (const [days, version] of [
    [30, '1.0.0'],
    [10, '1.1.0'],
    [1, '1.2.0'],
  ]) {
    git(write(folder, moduleFiles('aged', version)), 'add', '--all');
    const env = { ...process.env, GIT_COMMITTER_DATE: new Date(Date.now() - days * 86_400_000).toISOString() };
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', version], {
      cwd: folder,
      env,
    });
    git(folder, 'tag', `v${version}`);
  }
  const aged = (ref, age) => project(`sources: ["git+${pathToFileURL(folder)}${ref}"]\npolicy:\n  min_age: ${age}\n`);

  it.each([
    ['', '7d', '1.1.0'],
    ['#main', '2w', '1.0.0'],
    ['#^1', '7d', '1.1.0'],
    ['#^1', '12h', '1.2.0'],
  ])('takes "%s" at %s as %s', async (ref, age, version) => {
    const cwd = aged(ref, age);
    await install({ cwd });
    expect(lockOf(cwd).modules.aged.version).toBe(version);
    expect(await outdated({ cwd })).toMatchObject([{ wanted: version, latest: version }]);
  });

  it('refuses a tag that is too young, and leaves alone what is locked', async () => {
    const cwd = aged('#v1.2.0', '7d');
    expect(errorsOf(await failureOf(install({ cwd })))).toMatchObject([{ code: 'POLICY', file: MANIFEST, line: 3 }]);
    const manifest = read(cwd, MANIFEST);
    await install({ cwd: write(cwd, { [MANIFEST]: manifest.replace('7d', '1h') }) });
    rmSync(join(write(cwd, { [MANIFEST]: manifest }), '_bmad'), { recursive: true });
    await install({ cwd, frozen: true });
    expect(lockOf(cwd).modules.aged.version).toBe('1.2.0');
  });

  it('must have a unit', async () => {
    expect(said(await failureOf(install({ cwd: aged('', '7') })), 'CONFIG_INVALID')).toContain('such as 12h, 7d or 2w');
  });
});
