// Paths that start at the variable for a plugin's or a skill's folder.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { pathsIn, read } from '../support/index.ts';
import { variable } from '../support/kit.ts';
import { installed, skills, subagent } from './support.ts';

const [PLUGIN, SKILL] = [variable('CLAUDE_PLUGIN_ROOT'), variable('CLAUDE_SKILL_DIR')];
const AROUND = {
  'art/leaf.png': 'Leaf',
  'forms/black/strong.md': 'Strong\n',
  'forms/note-green.md': 'Green\n',
  'tools/kettle': '#!/bin/sh\n',
};
const FORMS = ['forms/black/strong.md', 'forms/note-green.md'];

const plugin = (body, folder = 'skills') => ({
  '.claude-plugin/plugin.json': JSON.stringify({ name: 'kit', skills: `./${folder}` }),
  [`${folder}/brew/SKILL.md`]: `---\nname: brew\ndescription: Brews.\n---\n${body}\n`,
  'agents/judge.md': subagent('judge'),
  ...skills(`${folder}/pour`),
  ...AROUND,
});

it.each([
  [`Show ${PLUGIN}/art/leaf.png.`, ['art/leaf.png']],
  [`Run \`${PLUGIN}/tools/kettle\`.`, ['tools/kettle']],
  [`Run \`"${PLUGIN}"/tools/kettle\`.`, ['tools/kettle']],
  ['Run `$CLAUDE_PLUGIN_ROOT/tools/kettle`.', ['tools/kettle']],
  [`Read all of ${PLUGIN}/forms/black/.`, ['forms/black/strong.md']],
  [`Read all of \`${PLUGIN}/forms/\`.`, FORMS],
  [`Read \`${PLUGIN}/forms/<kind>.md\`.`, FORMS],
  [`Read \`${PLUGIN}/forms/note-<kind>.md\`.`, FORMS],
  [`Read all of \`${SKILL}/../../forms/\`.`, FORMS],
  ['Read `{skill-root}/../../forms/note-{kind}.md`.', FORMS],
  [`Others are in \`${PLUGIN}/skills/\` and \`${PLUGIN}/agents/\`. Logs go to \`${PLUGIN}/logs/\`.`, []],
])('a selected skill that says "%s" brings %j', async (body, expected) => {
  const got = await installed(plugin(body), { skill: ['brew'] });
  expect(pathsIn(join(got.cwd, '_bmad/kit')).filter((path) => path in AROUND)).toEqual(expected);
  expect([got.skills, got.agents, got.said('DEAD_REFERENCE')]).toEqual([['brew'], [], '']);
});

const pathInCopy = (cwd) => /`(.+?)`/.exec(read(cwd, '.claude/skills/brew/SKILL.md'))[1];

it.each([
  [`${SKILL}/../..`, `${SKILL}/../../../_bmad/kit`],
  ['{skill-root}/../..', '{skill-root}/../../../_bmad/kit'],
  [`${SKILL}/../../forms/`, `${SKILL}/../../../_bmad/kit/forms/`],
  [`${SKILL}/../../forms/note-<kind>.md`, `${SKILL}/../../../_bmad/kit/forms/note-<kind>.md`],
])("a tool's copy spells %s so that it leads to the package", async (written, expected) => {
  const { cwd } = await installed(plugin(`Look in \`${written}\`.`));
  expect(pathInCopy(cwd)).toBe(expected);
  const path = expected.replace(/^[^/]+/, '.claude/skills/brew').replace('<kind>', 'green');
  expect(existsSync(join(cwd, path))).toBe(true);
});

it.each([
  [`${SKILL}/..`, 'skills'],
  [`${SKILL}/../../skills/`, 'skills'],
  [`${SKILL}/../../output-styles/`, 'skills'],
  [`${SKILL}/../../..`, 'skills'],
  [`${SKILL}/../../..`, '.claude/skills'],
])("a tool's copy keeps %s, of a skill in %s, which may mean a folder of the project", async (written, folder) => {
  const { cwd } = await installed(plugin(`Look in \`${written}\`.`, folder));
  expect(pathInCopy(cwd)).toBe(written);
});

it('a path is not rewritten because it starts with another that is', async () => {
  const { cwd } = await installed(plugin(`Look in \`${SKILL}/../../../notes\`, then in \`${SKILL}/../../\`.`));
  expect(pathInCopy(cwd)).toBe(`${SKILL}/../../../notes`);
});
