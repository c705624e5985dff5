// Edits that become patches.

import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { expect, it } from 'vitest';
import { accept, install, update, verify, web } from '../../src/index.ts';
import { frostpack, git, read, refusalOf, scratch, snapshot, succeed, write } from '../support/index.ts';
import { agent, FEED, feed, skill, zoo } from '../support/modules.ts';
import { cloneOf, failureOf, said } from '../support/projects.ts';

const PATCH = '_bmad/custom/patches/skills/feed/SKILL.md.patch';
const COPIES = [FEED, '.agents/skills/feed/SKILL.md', '_bmad/zoo/skills/feed/SKILL.md'];

async function setUp(files = {}) {
  const [source, cwd] = [scratch(zoo(files), 'zoo'), scratch()];
  await install({ cwd, sources: [source], tools: ['claude-code', 'codex'] });
  return { source, cwd, release: (changes) => write(source, { 'skills/feed/SKILL.md': feed(changes) }) };
}

async function accepted(changes, files = {}) {
  const project = await setUp(files);
  await accept({ cwd: write(project.cwd, { [FEED]: feed(changes) }) });
  return project;
}

async function expectEverywhere(cwd, text) {
  expect(COPIES.map((path) => read(cwd, path))).toEqual(COPIES.map(() => text));
  expect(await verify({ cwd })).toMatchObject({ ok: true });
}

it("an edit to one tool's copy reaches every copy, and a clone", async () => {
  const { cwd } = await setUp();
  write(cwd, { [FEED]: feed({ 5: 'café, mine' }), '.gitignore': '.claude\n.agents\n_bmad/zoo\n' });
  expect(succeed(['accept', 'feed/SKILL.md'], { cwd: join(cwd, '.claude/skills') }).stdout).toContain(PATCH);
  expect(read(cwd, PATCH)).toContain('-line 5\n+café, mine\n');
  await expectEverywhere(cwd, feed({ 5: 'café, mine' }));
  const clone = cloneOf(cwd);
  await install({ cwd: write(clone, { [PATCH]: read(clone, PATCH).replaceAll('\n', '\r\n') }), frozen: true });
  await expectEverywhere(clone, feed({ 5: 'café, mine' }));
});

it('it reaches the chat bundles', async () => {
  const menu = [{ trigger: 'feed', exec: 'skill:feed', description: 'Feed' }];
  const { cwd } = await accepted({ 5: 'Only hay on Sundays' }, { 'agents/keeper.agent.yaml': agent({ menu }) });
  const { bundles } = await web({ cwd, modules: ['zoo'] });
  expect(read(cwd, 'dist', bundles[0].file)).toContain('Only hay on Sundays');
});

it('edits to several copies, and later ones, go into one patch; undoing them all removes it', async () => {
  const { cwd } = await accepted({ 5: 'first' });
  write(cwd, { [COPIES[1]]: feed({ 5: 'first', 15: 'second' }), [COPIES[2]]: feed({ 5: 'first', 25: 'third' }) });
  await accept({ cwd });
  await expectEverywhere(cwd, feed({ 5: 'first', 15: 'second', 25: 'third' }));
  await accept({ cwd: write(cwd, { [FEED]: feed() }) });
  await expectEverywhere(cwd, feed());
  expect(existsSync(join(cwd, PATCH))).toBe(false);
});

it.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a byte order mark', (text) => `\uFEFF${text}`],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])('an edit saved with %s gives the same patch', async (_, saved) => {
  const [clean, { cwd }] = [await accepted({ 5: 'mine' }), await setUp()];
  await accept({ cwd: write(cwd, { [FEED]: saved(feed({ 5: 'mine' })) }) });
  expect(read(cwd, PATCH)).toBe(read(clean.cwd, PATCH));
  expect((await verify({ cwd })).ok).toBe(true);
});

it('a patch is merged on update, also next to a changed line and when its skill has moved', async () => {
  const { cwd, source, release } = await accepted({ 5: 'mine' });
  release({ 1: 'one\nmore', 7: 'near', 20: 'far' });
  await update({ cwd });
  await expectEverywhere(cwd, feed({ 1: 'one\nmore', 5: 'mine', 7: 'near', 20: 'far' }));
  release({ 6: 'next door' });
  await update({ cwd });
  await expectEverywhere(cwd, feed({ 5: 'mine', 6: 'next door' }));
  renameSync(join(source, 'skills'), join(source, 'care'));
  await update({ cwd });
  expect(read(cwd, FEED)).toBe(feed({ 5: 'mine', 6: 'next door' }));
});

it('an update that clashes with a patch changes nothing, and one that includes it says so', async () => {
  const { cwd, release } = await accepted({ 5: 'mine' });
  const before = snapshot(cwd);
  release({ 5: 'theirs' });
  expect((await failureOf(update({ cwd }))).diagnostics).toMatchObject([{ code: 'PATCH_CONFLICT', file: PATCH }]);
  expect(snapshot(cwd)).toEqual(before);
  release({ 5: 'mine' });
  expect(said(await update({ cwd }), 'CUSTOM_UNUSED')).toContain('has the changes of this patch itself');
});

it('--frozen refuses a patch that the lock does not know', async () => {
  const { cwd } = await accepted({ 5: 'mine' });
  write(cwd, { [PATCH]: read(cwd, PATCH).replace('mine', 'smuggled') });
  expect(await refusalOf(install({ cwd, frozen: true }))).toBe('LOCK_OUTDATED');
});

it('a git conflict in a patch is named, and neither side is applied', async () => {
  const { cwd } = await accepted({ 5: 'mine' });
  const patch = read(cwd, PATCH);
  write(cwd, { [PATCH]: `<<<<<<< HEAD\n${patch}=======\n${patch.replace('mine', 'yours')}>>>>>>> other\n` });
  expect(said(await failureOf(install({ cwd })), 'PATCH_CONFLICT')).toContain('Git has left a conflict');
});

it('accepting one copy names the clash that this makes in another', async () => {
  const { cwd } = await setUp();
  write(cwd, { [FEED]: feed({ 5: 'mine' }), [COPIES[1]]: feed({ 5: 'yours' }) });
  const { code, stdout } = frostpack(['accept', FEED], { cwd });
  expect([code, stdout]).toEqual([1, expect.stringContaining(`${COPIES[1]}.frostpack-new`)]);
});

it('what cannot be a patch is named and left, and the rest is accepted', async () => {
  const { cwd } = await setUp({ 'skills/feed/notes.md': 'notes\n' });
  const launcher = '.claude/skills/bmad-help/SKILL.md';
  write(cwd, { [FEED]: feed({ 5: 'mine' }), [launcher]: 'mine' });
  rmSync(join(cwd, '_bmad/core/tasks/help.md'));
  const { code, stderr } = frostpack(['accept'], { cwd });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/SKILL\.md is generated[\s\S]*help\.md is deleted/)]);
  expect([read(cwd, launcher), read(cwd, COPIES[2])]).toEqual(['mine', feed({ 5: 'mine' })]);
});

it('copies that disagree, and an edit with a clash pending, are refused', async () => {
  const { cwd, release } = await setUp();
  write(cwd, { [FEED]: feed({ 5: 'mine' }), [COPIES[1]]: feed({ 5: 'yours' }) });
  expect(await refusalOf(accept({ cwd }))).toBe('DRIFT');
  release({ 5: 'theirs' });
  await update({ cwd });
  expect(said(await failureOf(accept({ cwd, paths: [FEED] })), 'DRIFT')).toContain('a new version waiting');
  expect(existsSync(join(cwd, PATCH))).toBe(false);
});

const STEPS = 'Build\nTest\nTag\nAsk\nDeploy\nWatch\nReport\n';
const sections = (...titles) => ({
  'skills/feed/SKILL.md': skill('feed', titles.map((title) => `# ${title}\n${STEPS}`).join('')),
});

it.each([
  ['its passage goes', ['Live'], 'PATCH_CONFLICT'],
  ['a like passage takes its lines', ['Dev', 'Staging', 'Live'], 'PATCH_CONFLICT'],
  ['a like passage arrives further down', ['Staging', 'Live', 'Dev'], 'not refused'],
])('a patch of version 1 stays in its own passage when %s', async (_, titles, outcome) => {
  const { cwd, source } = await setUp(sections('Staging', 'Live'));
  const base = read(cwd, FEED);
  write(cwd, { [PATCH]: createTwoFilesPatch('a/f', 'b/f', base, base.replace('Ask', 'Mine'), '', '', { context: 3 }) });
  await install({ cwd });
  write(source, sections(...titles));
  expect(await refusalOf(update({ cwd }))).toBe(outcome);
  expect(read(cwd, FEED)).toContain('# Staging\nBuild\nTest\nTag\nMine\n');
});

it('git applies a patch that has our notes', async () => {
  const { cwd } = await accepted({ 5: 'mine' });
  const folder = scratch({ 'zoo/skills/feed/SKILL.md': feed() });
  git(folder, 'apply', join(cwd, PATCH));
  expect([read(cwd, PATCH).includes('@@ anchor 0 rival 0\n'), read(folder, 'zoo/skills/feed/SKILL.md')]).toEqual([
    true,
    feed({ 5: 'mine' }),
  ]);
});

it.each([
  ['committed', ''],
  ['ignored', '.claude\n'],
])('an added file that git ignores is no edit, where the skills are %s', async (_, rules) => {
  const { cwd } = await setUp();
  git(cwd, 'init', '--quiet');
  write(cwd, {
    '.gitignore': `*.local.md\n${rules}`,
    '.claude/skills/feed/notes.local.md': 'Private.\n',
    '.claude/skills/feed/notes.md': 'Shared.\n',
  });
  expect((await accept({ cwd })).accepted).toEqual(['.claude/skills/feed/notes.md']);
});

it('an edit that adds a password is refused, and one with a stand-in is not', async () => {
  const { cwd } = await setUp();
  write(cwd, { [FEED]: feed({ 5: 'Use https://keeper:Xk29fjq8Lm@db.zoo.test/' }) });
  await expect(accept({ cwd, paths: [FEED] })).rejects.toThrow('may hold a secret');
  write(cwd, { [FEED]: feed({ 5: 'Use https://keeper:$PASSWORD@db.zoo.test/' }) });
  expect((await accept({ cwd })).patches).toEqual([PATCH]);
});
