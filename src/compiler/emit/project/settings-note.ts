// A skill starts without an agent that has loaded the settings, so one that uses a setting has to say where it is.

import { promptPath } from '../../../model/layout.ts';
import type { Module } from '../../../model/module.ts';
import type { Program } from '../../../model/program.ts';
import { groupBy, sortedUnique } from '../../../support/base/collections.ts';
import { bytesAsText, perFile } from '../../../support/base/files.ts';
import { ancestorsOf, folderOf, isPrompt } from '../../../support/base/paths.ts';

/** Matches the ways in which a skill gets the settings itself: from a config file, or from one of BMAD's scripts. */
const LOADS_SETTINGS = /_bmad\/[\w/{}-]*config\.|\{config_source\}|_bmad\/scripts\/(resolve_config|render)/;
const loadsSettings = perFile((file) => LOADS_SETTINGS.test(bytesAsText(file)));
const PLACEHOLDER = /(?<!\$)\{(\w+)\}/g;

function notesIn({ code, form, items, files }: Module, { settings }: Program): [string, string][] {
  const config = `${code}/config.yaml`;
  if (form !== undefined || files.has(config)) return [];
  const keys = new Set(['core', code].flatMap((each) => settings.get(each) ?? []).map(({ key }) => key));
  const entries = new Map(items.flatMap(({ kind, path }) => (kind === 'skill' ? [[folderOf(path), path]] : [])));
  const entryOf = (path: string): string =>
    entries.get(ancestorsOf(path).find((folder) => entries.has(folder)) ?? '') ?? '';
  const prompts = entries.size > 0 ? [...files].filter(([path]) => isPrompt(path)) : [];
  return [...groupBy(prompts, ([path]) => entryOf(path))].flatMap(([entry, own]): [string, string][] => {
    if (entry === '' || own.some(([, { file }]) => loadsSettings(file))) return [];
    const used = own.flatMap(([, { file }]) =>
      Array.from(bytesAsText(file).matchAll(PLACEHOLDER), ([, key = '']) => key),
    );
    const names = sortedUnique(used.filter((key) => keys.has(key))).map((key) => `\`{${key}}\``);
    return names.length > 0
      ? [[entry, `Read \`${promptPath(config)}\` first, for the value of ${names.join(', ')}.`]]
      : [];
  });
}

/** By the path of its entry: the sentence to add to each skill that uses settings and does not load them. */
export const settingsNotes = (program: Program): Map<string, string> =>
  new Map(program.modules.flatMap((module) => notesIn(module, program)));
