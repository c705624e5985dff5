// Finds the paths that start at the variable for the plugin's folder, or climb from the one for the skill's folder.
// The variable shows that such a path is the package's own, whether it ends in a file of any type, in a folder, or in a
// placeholder.

import type { Mention } from '../../../model/module.ts';
import {
  CLAUDE_PLUGIN_ROOT,
  PLUGIN_ROOT_VARIABLE,
  SKILL_FOLDER_VARIABLE,
  SKILL_ROOT,
} from '../../../model/relocate.ts';
import { folderOf } from '../../../support/base/paths.ts';
import { lineIndex } from '../../../support/base/text.ts';

/** Captures the plugin's variable, which a shell command may put in quotes of its own. */
const ANCHOR = String.raw`(${PLUGIN_ROOT_VARIABLE.source})"?|(?:${SKILL_FOLDER_VARIABLE.source})(?=/\.\.)`;
/** A path ends in a dot only if it ends in `..`. Any other dot there ends the sentence. */
const PATH = String.raw`[\p{L}\p{N}_.@+/-]*(?:[\p{L}\p{N}_/-]|\.\.)`;
const PLACEHOLDER_START = '[<{$*]';
const ANCHORED_PATH = new RegExp(`(?:${ANCHOR})/(${PATH})(?=(${PLACEHOLDER_START})|)`, 'gu');

/**
 * Finds those paths in a text. One with a placeholder, such as `forms/<kind>.md`, stands for the folder `forms`. Each has
 * the weight `loose`, so a missing target is not reported: the skill may create it when it runs.
 */
export function anchoredMentions(text: string): Mention[] {
  if (!text.includes('PLUGIN_ROOT') && !text.includes('}/..')) return [];
  const lineOf = lineIndex(text);
  const mentions = new Map<string, Mention>();
  for (const { 0: written, 1: pluginRoot, 2: path = '', 3: placeholder, index } of text.matchAll(ANCHORED_PATH)) {
    const means = `${pluginRoot ? CLAUDE_PLUGIN_ROOT : SKILL_ROOT}/${placeholder ? folderOf(path) : path}`;
    if (!mentions.has(written)) mentions.set(written, { text: written, means, line: lineOf(index), weight: 'loose' });
  }
  return [...mentions.values()];
}
