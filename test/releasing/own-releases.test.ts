// What `check` and `version` make of a source beside its own releases.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { check, pack, version } from '../../src/index.ts';
import { command, skills, source, subagent } from '../reading/support.ts';
import { read, scratch } from '../support/index.ts';
import { inKit } from '../support/kit.ts';

const PLUGIN = { '.claude-plugin/plugin.json': '{"name": "kit", "version": "1.0.0"}', ...skills('skills/brew') };

async function packed(folder, options) {
  const out = scratch();
  await pack({ cwd: scratch(), sources: [folder], out, ...options });
  return out;
}

const changesSince = async (against, folder) =>
  (await check({ cwd: scratch(), sources: [folder], against })).changes.map(
    ({ action, subject }) => `${action} ${subject}`,
  );

it("a plugin's subagents and commands do not differ from those in its pack", async () => {
  const folder = source({ ...PLUGIN, 'agents/judge.md': subagent('judge'), 'commands/startUp.md': command() });
  expect(await changesSince(await packed(folder), folder)).toEqual([]);
});

it.skipIf(process.platform === 'win32')('a script that has become executable differs', async () => {
  const folder = source({ ...PLUGIN, 'skills/brew/boil.sh': 'echo\n' });
  const before = await packed(folder);
  chmodSync(join(folder, 'skills/brew/boil.sh'), 0o755);
  expect(await changesSince(before, folder)).toEqual(['changed skill brew']);
});

it('a pack of some items does not list a rule that it leaves out', async () => {
  const folder = source({ 'module.yaml': 'code: kit\n', ...skills('skills/brew'), 'rules/tidy.md': 'Be tidy.\n' });
  const changes = await changesSince(await packed(folder), await packed(folder, { only: ['brew'] }));
  expect(changes).toContain('removed rule tidy');
});

it("an exported plugin's hook is not said to lack its script", async () => {
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: `node "${inKit('hooks/stop.mjs')}"` }] }] };
  const folder = source({ ...PLUGIN, 'hooks/hooks.json': JSON.stringify({ hooks }), 'hooks/stop.mjs': '' });
  const { diagnostics } = await check({ cwd: scratch(), sources: [await packed(folder, { format: 'plugin' })] });
  expect(diagnostics.map(({ code }) => code)).not.toContain('SCRIPT_MISSING');
});

it('a step does not lower a manifest that is ahead, and a named version does', async () => {
  const cwd = source({ ...PLUGIN, 'package.json': '{"name": "kit", "version": "2.0.0"}' });
  await expect(version({ cwd, to: 'patch' })).rejects.toThrow('This says 2.0.0');
  await version({ cwd, to: '1.0.1' });
  expect(read(cwd, 'package.json')).toContain('1.0.1');
});
