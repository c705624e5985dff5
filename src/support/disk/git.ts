// Running git, and questions to the repository that a folder lies in.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isatty } from 'node:tty';
import { groupBy } from '../base/collections.ts';
import { exists, nearestFolder } from './files.ts';
import { type Fetch, type RunOptions, type RunResult, runNow } from './run.ts';

/** A clone may hold a bare repository, whose config can name programs for git to run. */
const GUARDS = ['-c', 'safe.bareRepository=explicit', '-c', 'core.fsmonitor=false'];

const EXECUTABLE_MODE = '100755';

/** Inside a git hook these point at the hook's repository, whichever folder we ask about. */
const REPOSITORY_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR)$/;

/** A key of git's config, with one of its values. */
export type GitSetting = [key: string, value: string];

/** `settings` go through the environment, because other users can read a command line. */
function gitEnvironment(settings: GitSetting[] = []): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([key]) => !REPOSITORY_VARIABLE.test(key));
  const taken = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const added = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${taken + index}`, key],
    [`GIT_CONFIG_VALUE_${taken + index}`, value],
  ]);
  return { ...Object.fromEntries([...inherited, ...added]), GIT_CONFIG_COUNT: String(taken + settings.length) };
}

interface GitOptions extends Omit<RunOptions, 'env'> {
  settings?: GitSetting[];
  /** The folder for the repository's objects, if that is not inside it. */
  objects?: string;
}

/** Runs a git command that may use the network. */
export function runGit(
  { run }: Fetch,
  args: string[],
  { settings, objects, ...options }: GitOptions,
): Promise<RunResult> {
  const env = {
    GIT_TERMINAL_PROMPT: isatty(0) ? '1' : '0',
    ...gitEnvironment(settings),
    GIT_OBJECT_DIRECTORY: objects,
  };
  return run('git', [...GUARDS, ...args], { ...options, env });
}

/** Fills an empty folder with the least that git takes for a repository, which is quicker than starting `git init`. */
export function makeBareRepository(folder: string, hash: 'sha1' | 'sha256'): void {
  const config =
    hash === 'sha1'
      ? ['[core]', 'bare = true', 'repositoryformatversion = 0']
      : ['[core]', 'bare = true', 'repositoryformatversion = 1', '[extensions]', `objectformat = ${hash}`];
  for (const name of ['refs', 'objects/pack']) mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, 'HEAD'), 'ref: refs/heads/main\n');
  writeFileSync(join(folder, 'config'), `${config.join('\n')}\n`);
}

/** Runs a git command that needs no network, synchronously. */
export const runGitNow = (args: string[], cwd: string, input?: string): RunResult =>
  runNow('git', [...GUARDS, ...args], { cwd, input, env: gitEnvironment() });

/** Undefined if there is no repository, or no git. */
export function askGit(args: string[], cwd: string, input?: string): Buffer | undefined {
  const { ok, stdout } = runGitNow(args, cwd, input);
  return ok ? stdout : undefined;
}

/** The top folder of the repository that holds a path. It needs no git. */
export const repositoryAround = (path: string): string | undefined =>
  nearestFolder(path, (folder) => exists(join(folder, '.git')));

/** Whether git's index calls it executable, for each tracked file below a folder, by absolute path. */
export function trackedBits(folder: string): Map<string, boolean> {
  const rows = String(askGit(['ls-files', '--stage', '-z'], folder) ?? '').matchAll(/(\d+) \w+ \d\t([^\0]+)\0/g);
  return new Map(Array.from(rows, ([, mode, path = '']) => [join(folder, path), mode === EXECUTABLE_MODE]));
}

/** The keys of git's config that say where a remote is, how to reach it and what to accept from it. */
const TRANSPORT_KEYS = String.raw`^((url|http|credential|protocol|ssh|transfer|fetch\.fsck)\.|core\.(sshcommand|gitproxy|askpass)$|fetch\.fsckobjects$)`;

function transportSettings(cwd: string, flags: string[] = []): Map<string, GitSetting[]> {
  const entries = String(askGit([...flags, 'config', '--null', '--get-regexp', TRANSPORT_KEYS], cwd) ?? '');
  const settings = Array.from(
    entries.matchAll(/([^\n\0]+)(?:\n([^\0]*))?\0/g),
    ([, key = '', value = 'true']): GitSetting => [key, value],
  );
  return groupBy(settings, ([key]) => key);
}

/**
 * The git settings that apply in a project but not in the scratch repository at `gitDir`: the project's own config, and
 * what `includeIf` adds. A value that both have is left out, since some keys accumulate their values.
 */
export function settingsOnlyIn(project: string, gitDir: string): GitSetting[] {
  if (!repositoryAround(project)) return [];
  const common = transportSettings(project, [`--git-dir=${gitDir}`]);
  return [...transportSettings(project)].flatMap(([key, settings]) => {
    const first = settings.findIndex(([, value], index) => value !== common.get(key)?.[index]?.[1]);
    return first === -1 ? [] : settings.slice(first);
  });
}
