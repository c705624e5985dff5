import type { File } from '../support/base/files.ts';
import { bytesAsText, isText, perFile, textFile, textOf } from '../support/base/files.ts';
import { isPrompt } from '../support/base/paths.ts';
import { BMAD, dataFolderOf, PROJECT_ROOT, promptPath } from './layout.ts';
import type { Module } from './module.ts';

const CONTENT_FOLDERS = 'agents|workflows|tasks|tools|teams|data|templates|testarch|docs|config\\.yaml';

const RELOCATED = /<project-root>|\{root\}|\{bmad_folder\}|\.bmad|(?<!_)bmad\/|_bmad\/_cfg|PLUGIN_(ROOT|DATA)/;

/** A quick test on raw bytes. If it fails, `relocate` changes nothing. */
export const mayNeedRelocation: (file: File) => boolean = perFile((file) => RELOCATED.test(bytesAsText(file)));

/** The variable for a skill's own folder, in the spelling that frostpack writes. */
export const SKILL_ROOT = '{skill-root}';

/** Every spelling of that variable. */
export const SKILL_FOLDER_VARIABLE = /\$\{(?:CLAUDE_)?SKILL_DIR\}|\{baseDir\}|\{skill[-_]root\}/g;

/** Matches a path that starts with that variable, and captures the rest. */
export const FROM_SKILL_FOLDER = RegExp(`^(?:${SKILL_FOLDER_VARIABLE.source})/(.+)$`);

/** How Claude Code plugins and Agent Plugins name their own folder, perhaps with a shell's default. */
export const PLUGIN_ROOT_VARIABLE = /\$\{(?:CLAUDE_)?PLUGIN_ROOT(?::-[^{}]*)?\}|\$CLAUDE_PLUGIN_ROOT\b/g;

/** Their variable for the folder of a plugin's data. Only the form in braces is filled in within a prompt. */
const PLUGIN_DATA_VARIABLE = /\$\{(?:CLAUDE_)?PLUGIN_DATA\}/g;

export const namesPluginFolder = (file: File | undefined): boolean =>
  file !== undefined && (file.bytes.includes('PLUGIN_ROOT') || file.bytes.includes('PLUGIN_DATA}'));

// biome-ignore lint/suspicious/noTemplateCurlyInString: Claude Code's own syntax
export const CLAUDE_PROJECT = '${CLAUDE_PROJECT_DIR}';
// biome-ignore lint/suspicious/noTemplateCurlyInString: Claude Code's own syntax
export const CLAUDE_PLUGIN_ROOT = '${CLAUDE_PLUGIN_ROOT}';

/** The start of each path into `_bmad` in an installed prompt, unless it leads into one of the `spared` folders. */
export const installedPathsBut = (...spared: string[]): RegExp =>
  RegExp(`(?:\\{project-root\\}|\\$\\{?CLAUDE_PROJECT_DIR\\}?)/${BMAD}/(?!(?:${spared.join('|')})\\b)`, 'g');

/**
 * Replaces the plugin-root variable in frontmatter with a path from the project variable, since a tool reads it and not
 * the model. Braces are kept as they are, because they affect YAML.
 */
export const relocateFrontmatter = (yaml: string, code: string): string =>
  yaml.replace(PLUGIN_ROOT_VARIABLE, (variable) => `${variable.replace(/\w+/, 'CLAUDE_PROJECT_DIR')}/${BMAD}/${code}`);

// `bmad/` alone also ends web addresses and folder names, so a bare one must lead into a module.
const OLD_ROOT = new RegExp(
  `(?<=\\{project[-_]root\\}/)\\.?bmad(?=/)|(?<![\\w./~-])(?:\\./)?\\.?bmad(?=/(?:_cfg|_config|_memory|[\\w-]+/(?:${CONTENT_FOLDERS}))\\b)`,
  'g',
);

const MODULE_FOLDER = RegExp(`^/[\\w-]+/(?:${CONTENT_FOLDERS})\\b`);

/**
 * Whether the rest of a path after `bmad` leads to a folder of the user's, such as `/reference-docs`, and to no module.
 * Upstream's module codes have no hyphen.
 */
function isUsersFolder(rest: string, code: string): boolean {
  const [, name] = /^\/([a-z][a-z\d]*-[\w-]+|_bmad)(?![\w.-])/.exec(rest) ?? [];
  return name !== undefined && name !== code && !MODULE_FOLDER.test(rest);
}

/**
 * Rewrites older spellings of the install folder to `_bmad`, keeping line numbers. Where possible the result does not
 * start with a brace, which would turn a plain YAML value into a mapping.
 */
export function relocate(
  text: string,
  module: Pick<Module, 'code' | 'form' | 'usesRootToken' | 'usesPluginRoot'>,
): string {
  if (!RELOCATED.test(text)) return text;
  // In a plain package, a path that looks like one of BMAD's is the package's own.
  if (module.form === 'plain')
    return text
      .replace(PLUGIN_ROOT_VARIABLE, promptPath(module.code))
      .replace(PLUGIN_DATA_VARIABLE, promptPath(dataFolderOf(module.code)));
  const moved = text
    .replaceAll('<project-root>', PROJECT_ROOT)
    .replaceAll('{bmad_folder}', BMAD)
    .replace(OLD_ROOT, (root, offset: number, all: string) =>
      isUsersFolder(all.slice(offset + root.length), module.code) ? root : BMAD,
    )
    .replace(/_bmad\/_cfg\b/g, `${BMAD}/_config`)
    .replace(/(?<![\w.])\.bmad-core(?![\w-])/g, `${BMAD}/bmad-core`);
  if (module.usesPluginRoot) return moved.replace(PLUGIN_ROOT_VARIABLE, promptPath(module.code));
  if (!module.usesRootToken) return moved;
  return moved
    .replaceAll('{root}', `${BMAD}/${module.code}`)
    .replace(new RegExp(`(?<![\\w.])\\.(bmad-[\\w-]+|${module.code})(?=/)`, 'g'), `${BMAD}/$1`);
}

/** Changes the text of a file that a model reads. Scripts and assets are never touched. */
export function rewritten(path: string, file: File, change: (text: string) => string): File {
  if (!isPrompt(path) || !isText(file)) return file;
  const text = change(textOf(file));
  return text === textOf(file) ? file : textFile(text, file.executable);
}
