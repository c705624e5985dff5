// npm and git run with the project's own settings.
import { execFile } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { commitAll, frostpack, git, read, scratch, start, succeed } from '../support/index.ts';
import { startRegistry } from '../support/registry.ts';
import { skills, source } from './support.ts';

const BREW = '.claude/skills/brew/SKILL.md';
const freshCache = () => ({ XDG_CACHE_HOME: scratch() });

describe('npm', async () => {
  const registry = await startRegistry();
  // Without the project's settings, npm asks this same server under a path where it has nothing.
  const settings = scratch({ npmrc: registry.npmrc.replace(/^registry=.*/, '$&elsewhere/') });
  const inherited = Object.keys(process.env).filter((key) => /^npm_config_/i.test(key));
  const env = {
    ...Object.fromEntries(inherited.map((key) => [key, undefined])),
    npm_config_userconfig: join(settings, 'npmrc'),
    npm_config_cache: settings,
  };
  beforeAll(async () => {
    for (const fields of [{ name: 'tea' }, { name: 'old-tea', deprecated: 'Drink tea instead.' }]) {
      const manifest = JSON.stringify({ ...fields, version: '1.0.0' });
      const cwd = scratch({ ...skills('skills/brew'), 'package.json': manifest, '.npmrc': registry.npmrc });
      await promisify(execFile)('npm', ['publish'], { cwd, env: { ...process.env, ...env } });
    }
  });
  afterAll(() => registry.close());

  const run = (cwd, ...args) => start(['install', ...args], { cwd, env: { ...env, ...freshCache() } }).done;

  it("asks the registry of a workspace's root", async () => {
    const root = scratch({
      'package.json': '{"workspaces":["app"]}',
      '.npmrc': registry.npmrc,
      'app/package.json': '{"name":"app"}',
    });
    expect(await run(join(root, 'app'), 'npm:tea')).toMatchObject({ code: 0 });
    expect(await run(scratch({ 'package.json': '{}' }), 'npm:tea')).toMatchObject({ code: 1 });
  });

  it('asks the registry of --directory', async () => {
    const directory = scratch({ 'package.json': '{}', '.npmrc': registry.npmrc });
    expect(await run(scratch(), 'npm:tea', '--directory', directory)).toMatchObject({ code: 0 });
  });

  it('works where devEngines names another package manager', async () => {
    const manifest = JSON.stringify({ devEngines: { packageManager: { name: 'pnpm', onFail: 'error' } } });
    expect(await run(scratch({ 'package.json': manifest, '.npmrc': registry.npmrc }), 'npm:tea')).toMatchObject({
      code: 0,
    });
  });

  it('passes over a version that is younger than policy.min_age', async () => {
    const cwd = scratch({
      'package.json': '{}',
      '.npmrc': registry.npmrc,
      'frostpack.yaml': 'policy:\n  min_age: 7d\n',
    });
    expect(await run(cwd, 'npm:tea')).toMatchObject({ code: 1, output: expect.stringContaining('policy.min_age') });
  });

  it.skipIf(process.platform === 'win32')('starts once for a locked package, and never for a cached one', async () => {
    const cwd = scratch({ 'package.json': '{}', '.npmrc': registry.npmrc });
    await run(cwd, 'npm:tea');
    const bin = scratch({ npm: `#!/bin/sh\necho "$1" >> "$0.log"\nPATH="${process.env.PATH}" exec npm "$@"\n` });
    chmodSync(join(bin, 'npm'), 0o755);
    const counting = { ...env, ...freshCache(), PATH: `${bin}:${process.env.PATH}` };
    for (const _ of ['cold', 'cached'])
      expect(await start(['install', '--frozen'], { cwd, env: counting }).done).toMatchObject({ code: 0 });
    expect(read(bin, 'npm.log')).toBe('pack\n');
  });

  it('shows the message of a deprecated version', async () => {
    const { output } = await run(scratch({ 'package.json': '{}', '.npmrc': registry.npmrc }), 'npm:old-tea');
    expect(output).toContain('old-tea@1.0.0 is deprecated: Drink tea instead.');
  });
});

describe('git', () => {
  function repository(files, ...initFlags) {
    const folder = source(files);
    git(folder, 'init', '--quiet', '--initial-branch=main', ...initFlags);
    commitAll(folder);
    return pathToFileURL(folder).href;
  }

  it.each([
    ['a SHA-256 repository', ['--object-format=sha256'], {}],
    ['GIT_DEFAULT_HASH=sha256', [], { GIT_DEFAULT_HASH: 'sha256' }],
  ])('works with %s, from the lock too', (_, flags, env) => {
    const cwd = scratch();
    succeed(['install', `git+${repository(skills('skills/brew'), ...flags)}`], {
      cwd,
      env: { ...env, ...freshCache() },
    });
    succeed(['install', '--frozen'], { cwd, env: { ...env, ...freshCache() } });
    expect(read(cwd, BREW)).toContain('name: brew');
  });

  it("honours the project's own url.insteadOf", () => {
    const cwd = scratch();
    commitAll(cwd);
    const alias = pathToFileURL(join(scratch(), 'alias')).href;
    git(cwd, 'config', `url.${repository(skills('skills/brew'))}.insteadOf`, alias);
    succeed(['install', `git+${alias}`], { cwd, env: freshCache() });
    expect(read(cwd, 'frostpack.lock')).toContain(alias);
  });

  it('shows the line at which ssh fails, not its notice', () => {
    const script =
      '#!/bin/sh\necho "Warning: Permanently added the host." >&2\necho "Permission denied (publickey)." >&2\nexit 255\n';
    const ssh = join(scratch({ ssh: script }), 'ssh');
    chmodSync(ssh, 0o755);
    const { stderr } = frostpack(['install', 'git@example.test:acme/tea.git'], { env: { GIT_SSH_COMMAND: ssh } });
    expect(stderr).toMatch(/could not fetch .*: Permission denied \(publickey\)/);
  });

  it('follows a link above the folder, and names a submodule', () => {
    const folder = source({
      ...skills('kit/skills/brew'),
      'shared/cups.md': 'Cups\n',
      'kit/skills/brew/cups.md': { link: '../../../shared/cups.md' },
    });
    git(folder, 'update-index', '--add', '--cacheinfo', `160000,${commitAll(folder)},kit/skills/pour`);
    git(folder, 'commit', '--quiet', '--message=Add');
    const cwd = scratch();
    const { stderr } = succeed(['install', `git+${pathToFileURL(folder)}#main:/kit`], { cwd });
    expect(read(cwd, '.claude/skills/brew/cups.md')).toBe('Cups\n');
    expect(stderr).toContain('pour is a git submodule');
  });
});
