// What a prompt names in other ways than by a path that leads there.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { frostpack, pathsIn, read, scratch, succeed } from '../support/index.ts';
import { skill } from '../support/modules.ts';
import { installed, marketplace, skills, source, subagent } from './support.ts';

const COPY = '.claude/skills/brew/SKILL.md';
const brewing = (body, files = {}) => ({
  'skills/brew/SKILL.md': skill('brew', body),
  ...skills('skills/pour-tea', 'skills/other'),
  ...files,
});

it.each([
  'Invoke skill: pour-tea',
  '```\nInvoke the skill `pour-tea`\n```',
  'Run `sh ~/.claude/skills/pour-tea/pour.sh`.',
])('a selection brings the skill of: %s', async (body) => {
  expect((await installed(brewing(body), { skill: ['brew'] })).skills).toEqual(['brew', 'pour-tea']);
});

it('a skill that is expected in the home folder is pointed to', async () => {
  const { cwd } = await installed(brewing('Run `sh $HOME/.claude/skills/pour-tea/pour.sh`.'));
  expect(read(cwd, COPY)).toContain('from one such as `{project-root}/_bmad/tea/skills/pour-tea`');
});

it("a folder beside the subagents comes, and one that may be the project's does not", async () => {
  const { cwd } = await installed({
    'agents/judge.md': `${subagent('judge')}Answer from \`./agents/notes/\`, and write to \`./docs/plans/\`.\n`,
    'agents/notes/green.md': 'Green.\n',
    'docs/plans/old.md': 'Old.\n',
  });
  expect(pathsIn(join(cwd, '_bmad/tea'))).toEqual(['agents/judge.md', 'agents/notes/green.md']);
  expect(read(cwd, '.claude/agents/judge.md')).toContain('look under `{project-root}/_bmad/tea/`');
});

it.each([
  ['Usa el agente `judge`.', true],
  ['Ask **judge**.', true],
  ['Use the `judge` agent.', false],
])('a renamed subagent has its new name beside: %s', async (body, isNoted) => {
  const { cwd } = await installed(source({ 'agents/judge.md': subagent('judge') }, 'first'));
  await installed(brewing(body, { 'agents/judge.md': subagent('judge') }), { cwd });
  expect(read(cwd, COPY)).toContain('`tea-judge`');
  expect(read(cwd, COPY).includes('is called')).toBe(isNoted);
});

it("another plugin's item loses its prefix, and a name that is no item keeps it", async () => {
  const { cwd } = await installed({
    ...marketplace({ name: 'pot', source: './pot' }, { name: 'cups', source: './cups' }),
    'pot/skills/brew/SKILL.md': skill('brew', 'Then /cups:rinse, and `npm run cups:build`.'),
    ...skills('cups/skills/rinse'),
  });
  expect(read(cwd, COPY)).toContain('Then /rinse, and `npm run cups:build`.');
});

describe('--skill', () => {
  const flags = ['--tools', 'claude-code', '--yes'];

  it('is the next step, and the reason that `why` gives', () => {
    const cwd = scratch();
    const files = brewing('Invoke skill: pour-tea', { 'skills/pour-tea/SKILL.md': skill('pour-tea', 'Use /brew.') });
    const { stdout } = succeed(['install', source(files), '--skill', 'pour-tea', ...flags], { cwd });
    expect(stdout).toContain('type /pour-tea');
    expect(succeed(['why', 'pour-tea'], { cwd }).stdout).toContain('because frostpack.yaml names it');
    expect(succeed(['why', 'brew'], { cwd }).stdout).toContain('pour-tea/SKILL.md  (named by frostpack.yaml)');
  });

  it('says how to get a skill that lies outside every plugin', () => {
    const files = { ...marketplace({ name: 'kit', source: './kit' }), ...skills('kit/skills/brew', 'drafts/stir') };
    const { stderr } = frostpack(['install', source(files), '--skill', 'stir', ...flags]);
    expect(stderr).toMatch(/"stir" in drafts\/ belongs to no module[\s\S]*Name its folder/);
  });
});
