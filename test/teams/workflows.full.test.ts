// The workflows of `new ci`, with their shell steps run against stand-ins for `npx` and `gh`.
import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { actionlint } from '../../scripts/upstream/index.mjs';
import { CLI, commitAll, git, read, scratch, succeed, write } from '../support/index.ts';
import { hooksFile, inKit } from '../support/kit.ts';
import { body, copyPath, publish } from '../support/projects.ts';

const [AUDIT, UPDATE] = ['audit', 'update'].map((name) => `.github/workflows/frostpack-${name}.yml`);
const kit = (word, changes) => ({
  'skills/brew/SKILL.md': body('brew', changes),
  'hooks/hooks.json': hooksFile({ Stop: [`sh ${inKit('hooks/stop.sh')}`] }),
  'hooks/stop.sh': `echo ${word}\n`,
});

/** A repository on a server, with a patch and an approved hook. */
function team(name, manifest = '') {
  publish(name, kit('one'));
  const cwd = scratch({ 'frostpack.yaml': manifest });
  commitAll(cwd);
  succeed(['install', `acme/${name}`, '--approve', name], { cwd });
  succeed(['accept'], { cwd: write(cwd, { [copyPath('brew')]: body('brew', { 5: 'OURS' }) }) });
  succeed(['new', 'ci'], { cwd });
  commitAll(write(cwd, { '.github/frostpack-source': 'https://example.com/frostpack.tgz\n' }));
  return cwd;
}

/** Runs a workflow's shell steps in a fresh clone. `open` is the number of the pull request that there is. */
function run(origin, workflow, { branch = 'main', open = '' } = {}) {
  const [cwd, temporary] = [scratch(), scratch({ env: '', 'gh.log': '' })];
  git(cwd, 'clone', '--quiet', '--branch', branch, origin, '.');
  const programs = {
    npx: `#!/bin/sh\nshift 4\nexec "${process.execPath}" "${CLI}" "$@"\n`,
    gh: `#!/bin/sh\necho "$1 $2" >> "$RUNNER_TEMP/gh.log"\n[ "$2" != list ] || echo "${open}"\n`,
  };
  const bin = scratch(programs);
  for (const name of Object.keys(programs)) chmodSync(join(bin, name), 0o755);
  const [{ steps }] = Object.values(parse(read(cwd, workflow)).jobs);
  const places = { GITHUB_WORKSPACE: cwd, GITHUB_ENV: join(temporary, 'env'), RUNNER_TEMP: temporary };
  for (const { run: script, env: own = {} } of steps.filter((step) => step.run)) {
    const given = Object.entries(own).filter(([, value]) => !value.includes('{{'));
    const exported = Array.from(read(temporary, 'env').matchAll(/^(\w+)=(.*)/gm), (match) => match.slice(1));
    const env = {
      ...process.env,
      ...places,
      ...Object.fromEntries([...given, ...exported]),
      PATH: bin + delimiter + process.env.PATH,
    };
    const { status, stdout, stderr } = spawnSync('bash', ['-e', '-c', script], { cwd, env, encoding: 'utf8' });
    if (status !== 0) return { status, output: stdout + stderr };
  }
  return { status: 0, calls: read(temporary, 'gh.log'), body: () => read(temporary, 'body.md') };
}

const linter = actionlint();

it.skipIf(!linter)('the workflows pass actionlint, and only the update may write', () => {
  const cwd = team('linted');
  expect(spawnSync(linter, [AUDIT, UPDATE], { cwd, encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' });
  const [audit, update] = [AUDIT, UPDATE].map((path) => parse(read(cwd, path)));
  expect([audit.permissions, update.permissions, update.jobs.update.permissions]).toEqual([
    { contents: 'read' },
    {},
    { contents: 'write', 'pull-requests': 'write' },
  ]);
});

it.each([
  ['committed', ''],
  ['ignored', 'generated: ignore\n'],
])(
  'with the generated files %s, an update opens a pull request that keeps the patch and passes the audit',
  (name, manifest) => {
    const origin = team(name, manifest);
    expect(run(origin, UPDATE)).toMatchObject({ status: 0, calls: '' });
    publish(name, kit('two', { 15: 'THEIRS' }));
    const { calls, body: text, output } = run(origin, UPDATE);
    expect(calls, output).toContain('pr create');
    expect(text()).toMatch(/^### Needs approval.*hooks\/stop\.sh/s);
    const branch = 'frostpack/update';
    expect(run(origin, AUDIT, { branch })).toMatchObject({ status: 0 });
    git(origin, 'switch', '--quiet', branch);
    succeed(['install', '--frozen'], { cwd: origin });
    expect(read(origin, copyPath('brew'))).toMatch(/OURS.*THEIRS/s);
  },
);

it('the audit passes if only a workspace has its generated files ignored', () => {
  const origin = team('mixed');
  const manifest = `${read(origin, 'frostpack.yaml')}workspaces: [web]\n`;
  write(origin, { 'frostpack.yaml': manifest, 'web/frostpack.yaml': 'generated: ignore\n' });
  succeed(['install'], { cwd: origin });
  commitAll(origin);
  expect(run(origin, AUDIT)).toMatchObject({ status: 0 });
});

it("a clash reaches the pull request and fails its audit, and a person's work there is never overwritten", () => {
  const [origin, branch] = [team('clash'), 'frostpack/update'];
  publish('clash', kit('one', { 5: 'THEIRS' }));
  expect(run(origin, UPDATE).body()).toContain('### Patches that clash');
  expect(run(origin, AUDIT, { branch }).output).toContain('PATCH_OPEN');
  expect(run(origin, UPDATE, { open: 7 }).calls).toContain('pr edit');

  git(origin, 'switch', '--quiet', branch);
  const theirs = commitAll(write(origin, { 'notes.md': 'Half settled.\n' }));
  git(origin, 'switch', '--quiet', 'main');
  expect(run(origin, UPDATE, { open: 7 }).calls).not.toMatch(/pr (edit|create)/);
  expect(git(origin, 'rev-parse', branch)).toBe(theirs);
});

it('an update that fails opens nothing, and an edit that nobody accepted fails the audit', () => {
  const origin = team('broken');
  publish('broken', { 'README.md': 'Gone.\n' });
  expect(run(origin, UPDATE).status).toBe(1);
  commitAll(write(origin, { [copyPath('brew')]: 'Edited.\n' }));
  expect(run(origin, AUDIT).output).toContain('DRIFT');
});
