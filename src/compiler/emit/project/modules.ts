import { forReaders, hasConditions, type Readers } from '../../../model/conditions.ts';
import type { Module } from '../../../model/module.ts';
import type { Program } from '../../../model/program.ts';
import {
  mayNeedRelocation,
  namesPluginFolder,
  PLUGIN_ROOT_VARIABLE,
  relocate,
  relocateFrontmatter,
  rewritten,
} from '../../../model/relocate.ts';
import { type File, type FileMap, textFile } from '../../../support/base/files.ts';
import { isAsset, isPrompt, isWithin, topOf } from '../../../support/base/paths.ts';
import { promptIn, splitFrontmatter } from '../../../support/syntax/frontmatter.ts';
import { actionOf, addedBy, hasPatch, patched } from '../../../support/syntax/patch.ts';
import { textAt } from '../../../support/syntax/schema.ts';
import { promptWithOptions } from '../../link/options.ts';
import { AUTHORING_GUIDE } from '../../read/mentions/weigh.ts';
import { compileAgent } from './agent.ts';
import { settingsNotes } from './settings-note.ts';

/** A use of the plugin's variable: the flag or `cd` that it is handed to, and the path that follows it. */
const PLUGIN_ROOT_USE = RegExp(
  `(--[\\w-]+[ =]|cd |=)?["']?(?:${PLUGIN_ROOT_VARIABLE.source})["']?(/[\\w./-]*\\w)?`,
  'g',
);

/**
 * Whether a text uses the plugin-root variable for its own folder. A guide to writing plugins only talks about the
 * variable.
 */
function meansOwnFolder(text: string, { code, files }: Module): boolean {
  const { description: _, ...settings } = promptIn(textFile(text)).fields;
  if (JSON.stringify(settings).search(PLUGIN_ROOT_VARIABLE) !== -1) return true;
  const paths = [...files.keys()];
  return [...text.matchAll(PLUGIN_ROOT_USE)].some(([, command, path]) =>
    path ? paths.some((each) => isWithin(each, code + path)) : command !== undefined,
  );
}

function relocatedPrompt(path: string, text: string, module: Module): string {
  const keepsData = text.includes('PLUGIN_DATA}') && !AUTHORING_GUIDE.test(path);
  if (module.form === 'plain' && !keepsData && !meansOwnFolder(text, module)) return text;
  const mayNamePluginRoot = module.form === 'plain' || module.usesPluginRoot;
  const yaml = mayNamePluginRoot ? splitFrontmatter(text)?.yaml : undefined;
  return relocate(yaml ? text.replace(yaml, () => relocateFrontmatter(yaml, module.code)) : text, module);
}

/** Whether we may change a file's paths. Of a plain package's files only the Markdown is a prompt. */
export const isInstruction = (path: string, module: Module | undefined): boolean =>
  module?.form === 'plain' ? path.endsWith('.md') && !isAsset(path) : isPrompt(path);

function installedForm(path: string, file: File, module: Module): File {
  const mayChange = module.form === 'plain' ? namesPluginFolder : mayNeedRelocation;
  const moved =
    isInstruction(path, module) && mayChange(file)
      ? rewritten(path, file, (text) => relocatedPrompt(path, text, module))
      : file;
  return path === module.help?.path
    ? rewritten(path, moved, (text) => text.replace(/\.agent\.ya?ml\b/g, '.md'))
    : moved;
}

/** Every module file as these readers get it, by path relative to `_bmad`. */
export const moduleFiles = (program: Program, readers: Readers = []): FileMap =>
  new Map(Array.from(patchedFiles(program), ([path, file]) => [path, forReaders(path, file, readers)]));

/** The module files that have conditions, with those still in them. */
export function conditionalFiles(program: Program): FileMap {
  const targets = new Set(program.patches.map(({ target }) => target));
  const files = new Map(
    [...program.files].filter(([path, { file }]) => targets.has(path) || hasConditions(path, file)),
  );
  if (files.size === 0) return new Map();
  return new Map([...patchedFiles({ ...program, files, items: [] })].filter((entry) => hasConditions(...entry)));
}

/** Whether a file defines an item, a rule, hooks or servers, so that no patch may delete it. */
export const isNeeded = (path: string, { modules }: Program): boolean =>
  modules.some(({ items, components = [] }) => [...items, ...components].some((each) => each.path === path));

export const hasPlaceFor = (path: string, { modules }: Program): boolean =>
  modules.some(({ code }) => code === topOf(path));

/** Gives each item the description that a patch has written into its frontmatter, so that the manifests list that one. */
export function withPatchedDescriptions(program: Program): Program {
  const targets = new Set(program.patches.map(({ target }) => target));
  if (!program.items.some(({ item }) => targets.has(item.path))) return program;
  const part = { ...program, files: new Map([...program.files].filter(([path]) => targets.has(path))), items: [] };
  const [before, after] = [unpatchedFiles(part), patchedFiles(part)];
  const items = program.items.map(({ module, item }) => {
    const [old, description] = [before, after].map((files) => {
      const file = files.get(item.path);
      return file && textAt(promptIn(file).fields, 'description');
    });
    return { module, item: description && description !== old ? { ...item, description } : item };
  });
  return { ...program, items };
}

/**
 * Every module file with the team's patches, and still with its conditions, so that a patch holds for any set of tools.
 * A patch that does not fit is for `check` to report.
 */
export function patchedFiles(program: Program): FileMap {
  const files = unpatchedFiles(program);
  for (const { target: path = '', file: patch } of program.patches) {
    const file = files.get(path);
    const action = actionOf(patch);
    if (action === 'deletes' && !isNeeded(path, program)) files.delete(path);
    else if (action === 'adds' && !file && hasPlaceFor(path, program)) files.set(path, addedBy(patch));
    else if (action === 'changes' && file && !hasPatch(file, patch)) files.set(path, patched(file, patch) ?? file);
  }
  return files;
}

export function unpatchedFiles(program: Program): FileMap {
  const files: FileMap = new Map();
  const notes = settingsNotes(program);
  for (const [path, { file, module }] of program.files) {
    const fill = (text: string): string => promptWithOptions(text, module, program);
    const hasOptions = module.options && isInstruction(path, module);
    const installed = installedForm(path, hasOptions ? rewritten(path, file, fill) : file, module);
    const note = notes.get(path);
    files.set(path, note ? rewritten(path, installed, (text) => `${text.trimEnd()}\n\n${note}\n`) : installed);
  }
  for (const { module, item } of program.items) {
    if (item.kind !== 'agent' || item.form !== 'compiled') continue;
    files.set(item.path, textFile(compileAgent(item, module, program)));
  }
  return files;
}
