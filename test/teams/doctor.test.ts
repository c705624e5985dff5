// What `doctor` says that a tool loads.
import { expect, it } from 'vitest';
import { doctor } from '../../src/index.ts';
import { command, installed, skills } from '../reading/support.ts';
import { commitAll, scratch, succeed } from '../support/index.ts';
import { hooksFile } from '../support/kit.ts';
import { said } from '../support/projects.ts';

it('a command keeps the dots of its name', async () => {
  const { cwd, result } = await installed({ 'commands/tea.brew.md': command(), 'commands/tea.pour.md': command() });
  expect((await doctor({ cwd })).tools[0].loads.commands).toEqual(['tea.brew', 'tea.pour']);
  expect(result.commands[0].nestedName).toBe('tea.brew');
});

it("a local tool has its skills, and no hook if its settings are the team's", async () => {
  const cwd = scratch({ '.gemini/settings.json': '{}' });
  commitAll(cwd);
  const files = { ...skills('skills/brew'), 'hooks/hooks.json': hooksFile({ SessionStart: ['true'] }) };
  await installed(files, { cwd, approve: ['tea'] });
  succeed(['install', '--tools', '+gemini', '--local'], { cwd });
  const result = await doctor({ cwd });
  expect(result.tools.map(({ loads }) => loads.hooks.length)).toEqual([1, 0]);
  expect(result.tools[1].listing.characters).toBeGreaterThan(0);
  expect(said(result, 'NOT_SET_UP')).toContain('.gemini/settings.json');
});
