// Where things are in a project.

import { fail } from '../support/base/diagnostics.ts';
import { resolvePath } from '../support/base/paths.ts';

export const BMAD = '_bmad';

export const PROJECT_ROOT = '{project-root}';

/** Files of `core` that compiled agents and launchers rely on, relative to `_bmad`. */
export const ENGINE = 'core/tasks/workflow.xml';

export const VALIDATOR = 'core/tasks/validate-workflow.xml';

/** The folder with each approved module's copy of the hook runner, relative to `_bmad`. */
export const HOOK_RUNNERS = '_config/hooks';

/** Whether a path is one of our scripts that coding tools start: a hook runner, or the starter of servers. */
export const isToolScript = (path: string): boolean => path.startsWith(`${BMAD}/_config/`) && path.endsWith('.cjs');

/** How a prompt names the installed file at `path`. */
export const promptPath = (path: string): string => `${PROJECT_ROOT}/${BMAD}/${path}`;

/** Names under `_bmad` that are not a module's. */
const RESERVED_CODES = ['custom', 'modules', 'render', 'scripts'];

export const isModuleCode = (code: string): boolean =>
  /^[A-Za-z0-9][\w-]{0,63}$/.test(code) && !RESERVED_CODES.includes(code.toLowerCase());

/** The path below `_bmad` that a prompt means, if it names one. */
export function installedPathIn(text: string): string | undefined {
  const rest = /^(?:\{\{?project[-_]root\}\}?\/|\.\/|[/@])?_bmad\/(.*)$/s.exec(text)?.[1];
  return rest === undefined ? undefined : resolvePath('', rest);
}

/**
 * Returns the part of a project root that is unsafe, if any. The root is pasted into XML, YAML, CSV and commands, and
 * no escaping suits them all.
 */
export const unfitForProjectRoot = (path: string): string | undefined => /^$|["'`<>&,$\p{Cc}]| #|: /u.exec(path)?.[0];

export const FILES_MANIFEST = `${BMAD}/_config/files-manifest.csv`;

export const TOOL_FILES_MANIFEST = `${BMAD}/_config/tool-files-manifest.csv`;

export const MANIFEST_FILE = 'frostpack.yaml';

export const LOCK_FILE = 'frostpack.lock';

/** Our working state in a project: personal, and never committed. */
export const STATE_FOLDER = `${BMAD}/.frostpack`;

/** Where plugins keep their own data, relative to `_bmad`. */
export const PLUGIN_DATA = '.frostpack/data';

export const dataFolderOf = (code: string): string => `${PLUGIN_DATA}/${code}`;

/** Holds one numbered folder for each run that replaced files which may have been edited. */
export const BACKUPS = `${BMAD}/_backup`;

/** Where users change compiled agents, relative to `_bmad`. */
export const OVERRIDES = '_config/agents';

/** Tables that prompts read, relative to `_bmad`. */
export const HELP_TABLE = '_config/bmad-help.csv';
export const ROSTER = '_config/agent-manifest.csv';

/** Lists the modules and tools. bmad-method's installer writes one too. */
export const SUMMARY = `${BMAD}/_config/manifest.yaml`;

export const isPersonal = (path: string): boolean => /^_bmad\/([^/]+\/config\.yaml|config\.user\.toml)$/.test(path);

export function checkProjectRoot(path: string | undefined): void {
  const unfit = path === undefined ? undefined : unfitForProjectRoot(path);
  if (unfit === undefined) return;
  fail('USAGE', `The project root cannot hold "${unfit}".`, { hint: 'Use --project-root . for relative paths.' });
}

/** Whether a path is where the user, an agent or a script is meant to change things. */
export const isEditable = (path: string): boolean =>
  isPersonal(path) || /^_bmad\/(_memory|custom|render|_(config|cfg)\/(agents|custom))\//.test(path);

/** The team's own files: overrides of skills and settings, and the patches that `accept` writes. */
export const CUSTOM = `${BMAD}/custom`;
export const PATCHES = `${CUSTOM}/patches`;

/** The two files of settings that the setup of BMAD v7 writes to, as we do: the team's and the user's. */
export const V7_SETTINGS = [`${BMAD}/config.toml`, `${CUSTOM}/config.user.toml`];

/** The files that coding tools load into every session in their folder. */
export const CONTEXT_FILES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];

/** A path that means a file of the user's project, even if the module's repository has one of that name too. */
export const PROJECT_FILE =
  /^\.\/(\.\w.*|(README|CHANGELOG|CONTRIBUTING|CLAUDE|AGENTS|GEMINI|TODO)[^/]*|package\.json)$/;
