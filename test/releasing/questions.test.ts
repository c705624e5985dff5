// An export as skills keeps what its users' answers depend on.
import { expect, it } from 'vitest';
import { install, pack, update } from '../../src/index.ts';
import { read, scratch } from '../support/index.ts';
import { agent, skill } from '../support/modules.ts';

const exported = (out, descriptor, files) =>
  pack({
    cwd: scratch(),
    sources: [scratch({ 'module.yaml': `code: zoo\nname: Zoo\n${descriptor}`, ...files })],
    format: 'skills',
    out,
  });

const items = (skillName, agentName) => ({
  [`skills/${skillName}/SKILL.md`]: skill(skillName),
  [`agents/${agentName}.agent.yaml`]: agent(),
});

it('a personal answer stays out of the files that a team shares', async () => {
  const [out, cwd] = [scratch(), scratch()];
  await exported(out, 'allergy: {prompt: Allergy?, default: none, scope: user}\n', items('feed', 'keeper'));
  await install({ cwd, sources: [out], tools: ['claude-code'], answers: { zoo: { allergy: 'PEANUTS' } } });
  expect(read(cwd, 'frostpack.lock') + read(cwd, 'frostpack.yaml')).not.toContain('PEANUTS');
  expect(read(cwd, '_bmad/zoo/config.yaml')).toContain('PEANUTS');
});

it('an update follows renamed questions and items', async () => {
  const [out, cwd] = [scratch(), scratch()];
  await exported(out, 'pen: {prompt: Pen?, default: A}\n', items('feed', 'keeper'));
  await install({ cwd, sources: [out], tools: ['claude-code'], answers: { zoo: { pen: 'Otters' } } });
  const renamed = 'renamed: {items: {feed: dine, keeper: warden}, questions: {pen: cage}}\n';
  await exported(out, `cage: {prompt: Cage?, default: A}\n${renamed}`, items('dine', 'warden'));
  const result = await update({ cwd });
  expect(read(cwd, '_bmad/zoo/config.yaml')).toContain('cage: Otters');
  expect(result.items).toMatchObject({ added: [], removed: [] });
});
