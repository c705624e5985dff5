// Many projects make one tool's folder of skills a link to another's.
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { accept, audit, doctor, install, uninstall, update, verify } from '../../src/index.ts';
import { read, scratch, write } from '../support/index.ts';
import { inKit } from '../support/kit.ts';
import { numberedLines, skill } from '../support/modules.ts';

/** The path makes Claude Code's copy differ from the other tools'. */
const brew = (changes) => ({
  'skills/brew/SKILL.md': skill('brew', `Read ${inKit('chart.md')}.\n${numberedLines(20, changes)}`),
});

describe.each([
  ['.claude/skills', '.agents/skills'],
  ['.agents/skills', '.claude/skills'],
])('with %s linked to %s', (link, real) => {
  const COPY = `${real}/brew/SKILL.md`;
  async function setUp(tools = ['claude-code', 'codex']) {
    const kit = scratch({ '.claude-plugin/plugin.json': '{"name": "kit"}', 'chart.md': '', ...brew() }, 'kit');
    const cwd = scratch({ 'frostpack.yaml': 'policy:\n  unmanaged: deny\n' });
    for (const folder of [real, dirname(link)]) mkdirSync(join(cwd, folder), { recursive: true });
    symlinkSync(`../${real}`, join(cwd, link));
    await install({ cwd, sources: [kit], tools });
    return { kit, cwd };
  }
  const expectSettled = async (cwd) => {
    for (const command of [verify, doctor, audit]) expect(await command({ cwd })).toMatchObject({ ok: true });
    expect(await install({ cwd })).toMatchObject({ changed: false, changes: [] });
  };

  it("the skills have the form of the folder's own tool, and verify", async () => {
    const { kit, cwd } = await setUp();
    expect(read(cwd, COPY).includes('CLAUDE_SKILL_DIR')).toBe(real === '.claude/skills');
    await expectSettled(cwd);
    await uninstall({ cwd });
    expect(existsSync(join(cwd, COPY))).toBe(false);
    await install({ cwd, sources: [kit], tools: ['claude-code', 'codex'] });
    await expectSettled(cwd);
  });

  it('an edit is merged and accepted', async () => {
    const { kit, cwd } = await setUp();
    write(cwd, { [COPY]: read(cwd, COPY).replace('line 5\n', 'MINE\n') });
    write(kit, brew({ 15: 'THEIRS' }));
    await update({ cwd });
    expect((await accept({ cwd })).accepted).toEqual([COPY]);
    expect(read(cwd, '_bmad/kit/skills/brew/SKILL.md')).toMatch(/MINE.*THEIRS/s);
    await expectSettled(cwd);
  });

  it('either tool can come and go', async () => {
    const { cwd } = await setUp(['claude-code']);
    for (const tools of [['claude-code', 'codex'], ['codex'], ['claude-code', 'codex'], ['claude-code']]) {
      await install({ cwd, tools });
      await expectSettled(cwd);
    }
  });
});
