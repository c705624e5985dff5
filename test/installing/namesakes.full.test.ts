// Selections from a marketplace in which several plugins have a skill of one name.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { install, uninstall, update } from '../../src/index.ts';
import { marketplace } from '../reading/support.ts';
import { commitAll, git, pathsIn, read, scratch, snapshot, succeed } from '../support/index.ts';
import { skill } from '../support/modules.ts';
import { skillsIn } from '../support/projects.ts';

const PLUGINS = ['jam', 'oat', 'tea'];
const SHOP = {
  ...marketplace(...PLUGINS.map((name) => ({ name, source: `./${name}` }))),
  ...Object.fromEntries(
    PLUGINS.flatMap((plugin) =>
      ['setup', `make-${plugin}`].map((name) => [`${plugin}/skills/${name}/SKILL.md`, skill(name, `For ${plugin}.\n`)]),
    ),
  ),
};
const shop = scratch(SHOP, 'shop');
const tools = ['claude-code'];

/** The installed skills as `plugin:name`, by their authors' names. */
const takenIn = (directory) =>
  pathsIn(join(directory, '_bmad')).flatMap(
    (path) => /^(\w+)\/skills\/(.+)\/SKILL\.md$/.exec(path)?.slice(1).join(':') ?? [],
  );
const entryIn = (directory) => parse(read(directory, 'frostpack.yaml')).sources[0];

/** A new project with only these files of another. */
const projectWith = (directory, ...names) =>
  scratch(Object.fromEntries(names.map((name) => [name, read(directory, name)])));

it('a name means every plugin’s skill of that name, and the manifest keeps it as it was typed', async () => {
  const directory = scratch();
  await install({ directory, sources: [shop], skill: ['setup'], tools });
  expect(skillsIn(directory)).toEqual(['oat-setup', 'setup', 'tea-setup']);
  expect(entryIn(directory).skills).toEqual(['setup']);
});

it('a name that one of the named or installed modules has brings no other module', async () => {
  const directory = scratch();
  await install({ directory, sources: [shop], modules: ['tea'], skill: ['setup'], tools });
  expect(takenIn(directory)).toEqual(['tea:setup']);
  await install({ directory, sources: [shop], skill: ['make-tea'] });
  expect(takenIn(directory)).toEqual(['tea:make-tea', 'tea:setup']);
});

it('the skill that kept its name can go and come back alone', async () => {
  const directory = scratch();
  await install({ directory, sources: [shop], tools });
  await uninstall({ directory, modules: ['setup'] });
  expect(entryIn(directory).exclude).toEqual(['jam:setup']);
  await install({ directory, sources: [shop], skill: ['setup'] });
  expect(takenIn(directory)).toHaveLength(6);
});

it('a skill that its author does not offer stays when it has been renamed', async () => {
  const draft = skill('setup').replace('\n---', '\nmetadata:\n  internal: true\n---');
  const drafts = scratch({ 'skills/setup/SKILL.md': draft, 'skills/pour/SKILL.md': skill('pour') }, 'drafts');
  const directory = scratch();
  await install({ directory, sources: [shop], skill: ['jam:setup'], tools });
  await install({ directory, sources: [drafts], skill: ['setup'] });
  await update({ directory });
  expect(skillsIn(directory)).toEqual(['drafts-setup', 'setup']);
});

it('a skill is told another’s new name only if that one is installed', async () => {
  const sources = [
    scratch({ ...SHOP, 'tea/skills/make-tea/SKILL.md': skill('make-tea', 'See also **setup**.\n') }, 'shop'),
  ];
  const directory = scratch();
  const copy = () => read(directory, '.claude/skills/make-tea/SKILL.md');
  await install({ directory, sources, skill: ['make-jam', 'make-tea'], tools });
  expect(copy()).not.toContain('tea-setup');
  await install({ directory, sources, skill: ['tea:setup'] });
  expect(copy()).toContain('`setup` is called `tea-setup`');
});

it.each(['setup', 'jam:setup,tea:setup'])('after a partial fetch of %s, a clone installs offline', (names) => {
  // With this many files, only the selected skills are fetched.
  const notes = Array.from({ length: 200 }, (_, index) => [`oat/skills/make-oat/${index}.md`, `Note ${index}\n`]);
  const chart = ['oat/skills/setup/node_modules/chart.txt', 'Never read.\n'];
  const folder = scratch({ ...SHOP, ...Object.fromEntries([...notes, chart]) }, 'shop');
  commitAll(folder);
  git(folder, 'config', 'uploadpack.allowFilter', 'true');
  const [cwd, env] = [scratch(), { XDG_CACHE_HOME: scratch() }];
  succeed(['install', `git+${pathToFileURL(folder)}`, '--skill', names, '--tools', 'claude-code'], { cwd, env });
  rmSync(folder, { recursive: true });
  const clone = projectWith(cwd, 'frostpack.yaml', 'frostpack.lock');
  succeed(['install', '--frozen', '--offline'], { cwd: clone, env });
  expect(snapshot(clone)).toEqual(snapshot(cwd));
});

const name = fc.constantFrom('setup', ...PLUGINS.flatMap((plugin) => [`${plugin}:setup`, `make-${plugin}`]));
const names = fc.uniqueArray(name, { minLength: 1, maxLength: 2 });
const choice = fc.oneof(fc.record({ skill: names }), fc.record({ exclude: names }));
const step = fc.oneof(choice, fc.record({ uninstalled: fc.nat(5) }));

it('after any choices, the lock, the manifest alone and an update all give the same skills', async () => {
  const property = fc.asyncProperty(choice, fc.array(step, { maxLength: 3 }), async (first, steps) => {
    const directory = scratch();
    for (const { uninstalled, ...chosen } of [first, ...steps]) {
      if (uninstalled === undefined) await install({ directory, sources: [shop], tools, ...chosen });
      else if (skillsIn(directory).length > uninstalled + 1)
        await uninstall({ directory, modules: [skillsIn(directory)[uninstalled]] });
    }
    const [taken, skills] = [takenIn(directory), skillsIn(directory)];
    const locked = projectWith(directory, 'frostpack.yaml', 'frostpack.lock');
    await install({ directory: locked, frozen: true });
    expect([takenIn(locked), skillsIn(locked)]).toEqual([taken, skills]);
    const unlocked = projectWith(directory, 'frostpack.yaml');
    await install({ directory: unlocked });
    expect(takenIn(unlocked)).toEqual(taken);
    expect((await update({ directory })).changes).toEqual([]);
  });
  await fc.assert(property, { seed: 5, numRuns: 40 });
});
