// A git source is fetched only as far as the selection reaches, and that changes nothing of the result.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { hashOfTree, textFile } from '../../src/support/base/files.ts';
import {
  commitAll,
  frostpack,
  git,
  pathsIn,
  read,
  scratch,
  snapshot,
  start,
  succeed,
  write,
} from '../support/index.ts';
import { skill } from '../support/modules.ts';
import { lockOf, skillsIn } from '../support/projects.ts';

const HEAVY = 1 << 20;

const TEXTS = {
  LICENSE: 'MIT\n',
  'skills/brew/SKILL.md': skill(
    'brew',
    'Follow [the chart](../steep/chart.md) and [the rules](../../shared/rules.md).',
  ),
  'skills/steep/SKILL.md': skill('steep', 'See [the chart](chart.md).'),
  'skills/steep/chart.md': 'Three minutes. Then use [the sieve](../sift/sieve.md).\n',
  'skills/sift/SKILL.md': skill('sift', 'See [the sieve](sieve.md).'),
  'skills/sift/sieve.md': 'Fine.\n',
  'skills/paint/SKILL.md': skill('paint', 'Use `assets/canvas.png`.'),
  'shared/rules.md': 'Boil first.\n',
};
const ASSETS = { 'skills/paint/assets/canvas.png': randomBytes(HEAVY), 'site/film.mp4': randomBytes(HEAVY) };

function served(files, hasFilters = true) {
  const folder = scratch(files, 'tea');
  commitAll(folder);
  git(folder, 'config', 'uploadpack.allowFilter', String(hasFilters));
  return { folder, spec: `git+${pathToFileURL(folder)}` };
}

/** A user with a cache of their own. */
function user() {
  const cache = scratch();
  const env = { XDG_CACHE_HOME: cache };
  const install = (args, cwd = scratch()) => {
    succeed(['install', ...args, '--tools', 'claude-code', '--yes'], { cwd, env });
    return cwd;
  };
  const stored = () => pathsIn(cache).filter((path) => path.startsWith('frostpack/git/'));
  const fetchedBytes = () => stored().reduce((sum, path) => sum + statSync(join(cache, path)).size, 0);
  return { cache, env, install, stored, fetchedBytes };
}

it('one skill brings what it reaches, as the same bytes from a server with filters and one without', () => {
  const { folder, spec } = served({ ...TEXTS, ...ASSETS });
  const [partial, full] = [user(), user()];
  const project = partial.install([spec, '--skill', 'brew']);
  git(folder, 'config', 'uploadpack.allowFilter', 'false');
  expect(snapshot(project)).toEqual(snapshot(full.install([spec, '--skill', 'brew'])));
  expect(pathsIn(project).join()).toMatch(/rules\.md.*sieve\.md.*chart\.md/);
  expect(partial.fetchedBytes()).toBeLessThan(HEAVY / 10);
  expect(full.fetchedBytes()).toBeGreaterThan(2 * HEAVY);

  const isSkillFile = (path) => path.startsWith('.claude/');
  expect(snapshot(project, isSkillFile)).toEqual(snapshot(full.install([folder, '--skill', 'brew']), isSkillFile));
});

it('a selection can grow, and works offline afterwards', () => {
  const { folder, spec } = served({ ...TEXTS, ...ASSETS });
  const { env, install, fetchedBytes } = user();
  const project = install([spec, '--skill', 'brew']);
  const grow = ['install', spec, '--skill', 'paint', '--yes'];
  expect(frostpack([...grow, '--offline'], { cwd: project, env }).output).toContain('SOURCE_NOT_CACHED');
  succeed(grow, { cwd: project, env });
  expect(skillsIn(project)).toContain('paint');
  expect(Math.round(fetchedBytes() / HEAVY)).toBe(1);

  const both = [spec, '--skill', 'brew,paint'];
  const expected = snapshot(user().install(both));
  expect(snapshot(project)).toEqual(expected);
  rmSync(folder, { recursive: true });
  expect(snapshot(install([...both, '--offline']))).toEqual(expected);
  succeed(['audit'], { cwd: project, env });
});

it('a name in another source adds nothing to a selection, however much of the source is read', () => {
  const { folder, spec } = served({ ...TEXTS, 'skills/house-style/SKILL.md': skill('house-style') });
  const other = scratch({ 'skills/serve/SKILL.md': skill('serve', 'Say you write a `house-style` skill.') }, 'cafe');
  const { env, install } = user();
  for (const source of [spec, folder]) {
    const cwd = install([source, '--skill', 'sift'], install([other]));
    expect(skillsIn(cwd)).toEqual(['serve', 'sift']);
    // A module that is being approved is read whole.
    succeed(['approve', 'tea', '--yes'], { cwd, env });
    expect(skillsIn(cwd)).toEqual(['serve', 'sift']);
    succeed(['audit'], { cwd, env });
  }
});

it('the lock is the same whatever the order of the choices, and however much was read', () => {
  const { spec } = served(TEXTS);
  const { env, install } = user();
  const expected = lockOf(install([spec, '--skill', 'paint,sift']));
  const cwd = install([spec, '--skill', 'paint'], install([spec, '--skill', 'sift']));
  expect(lockOf(cwd)).toEqual(expected);
  for (const args of [['install'], ['approve', 'tea', '--yes']]) {
    succeed(args, { cwd, env });
    expect(lockOf(cwd)).toEqual(expected);
  }
});

it('a server of static files, which takes neither a filter nor a depth, gives each of its commits', async () => {
  const { folder } = served(TEXTS);
  const server = createServer(({ url }, response) =>
    readFile(join(folder, '.git', url.replace(/^\/tea|\?.*/g, '')), (error, bytes) =>
      response.writeHead(error ? 404 : 200).end(bytes),
    ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const env = { ...user().env, no_proxy: '127.0.0.1' };
  for (const name of ['pour', 'sip']) {
    commitAll(write(folder, { [`skills/${name}/SKILL.md`]: skill(name) }));
    git(folder, 'update-server-info');
    const [cwd, spec] = [scratch(), `git+http://127.0.0.1:${server.address().port}/tea`];
    const { output } = await start(['install', spec, '--skill', name, '--tools', 'claude-code'], { cwd, env }).done;
    expect(skillsIn(cwd), output).toEqual([name]);
  }
});

it('a damaged store only costs time', () => {
  const { spec } = served(TEXTS);
  const { cache, install, stored } = user();
  const expected = snapshot(install([spec]));
  for (const path of stored().filter((each) => each.endsWith('.pack'))) {
    rmSync(join(cache, path));
    write(cache, { [path]: 'Not a pack.' });
  }
  expect(snapshot(install([spec]))).toEqual(expected);
});

it('--skill "*" takes every skill', () => {
  const { spec } = served(TEXTS);
  expect(skillsIn(user().install([spec, '--skill', '*']))).toEqual(skillsIn(user().install([spec])));
});

it.each([
  ['its tree', (integrity) => integrity, 0],
  ['another tree', () => `git-${'0'.repeat(40)}`, 1],
  [
    'the hash of all its contents, as released locks have it',
    () => hashOfTree(Object.entries(TEXTS).map(([path, text]) => [path, textFile(text)])),
    0,
  ],
  ['the hash of other contents', () => hashOfTree([]), 1],
])('a clone whose lock pins a source by %s exits with the right code', (_, pin, code) => {
  const { folder, spec } = served(TEXTS);
  const project = user().install([spec, '--skill', 'sift']);
  const [{ integrity }] = Object.values(lockOf(project).sources);
  expect(integrity).toBe(`git-${git(folder, 'rev-parse', 'HEAD^{tree}')}`);
  const cwd = scratch({
    'frostpack.yaml': read(project, 'frostpack.yaml'),
    'frostpack.lock': read(project, 'frostpack.lock').replace(integrity, pin(integrity)),
  });
  const result = frostpack(['install', '--frozen'], { cwd, env: user().env });
  expect([result.code, result.output.includes('SOURCE_CHANGED')], result.output).toEqual([code, code === 1]);
});

it('a fetch of two requests is announced once', () => {
  const args = ['install', served(TEXTS).spec, '--skill', 'brew', '--tools', 'claude-code', '--yes'];
  expect(succeed(args, { env: user().env }).stderr.match(/^Fetching/gm)).toHaveLength(1);
});
