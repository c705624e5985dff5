// The mentions in a module's prompts: found, given their meaning, and weighed. Whether they lead anywhere is for the linker.

import { unescape as unescapeUrl } from 'node:querystring';
import { isSubagent, personaOf, wholeFolderOf } from '../../../model/items.ts';
import type { Item, Mention } from '../../../model/module.ts';
import { FROM_SKILL_FOLDER, SKILL_ROOT } from '../../../model/relocate.ts';
import { memoize } from '../../../support/base/collections.ts';
import { type File, perFile, textOf } from '../../../support/base/files.ts';
import { ancestorsOf, folderOf, isPrompt, nameOf } from '../../../support/base/paths.ts';
import type { Draft, FoundItem } from '../draft.ts';
import { anchoredMentions } from './anchored.ts';
import { findMentions } from './find.ts';
import { itemNamesIn } from './item-names.ts';
import { variableExpander } from './variables.ts';
import { isBeingMade, ruleFor, SNAPSHOT, type TextMatch, weighName } from './weigh.ts';

/**
 * Matches a path that starts with a variable other than those for our folders. Such a path is in the user's project.
 */
const IN_PROJECT = /^\{(?!(skill[-_]root|installed_path|workflow_path|root)\})(?!.*bmad)/;
const OUTPUT_FOLDER = /^\{+\w*(output|artifacts|knowledge|folder|dir)\w*\}+\//i;
/** A Markdown link and these keys always lead to a file nearby, even when they give a bare name. */
const LEADS_NEARBY = /\]\($|^\s*(instructions|validation|template|next\w*File): *["']?$/;

type Expander = (written: string, file: string) => string;

function meaningOf({ kind, written, before, file }: TextMatch, expand: Expander): string {
  if (kind === 'name') return `skill:${written}`;
  if (before.endsWith(SNAPSHOT)) return `${SKILL_ROOT}/${written}`;
  const [, inSkill] = FROM_SKILL_FOLDER.exec(written) ?? [];
  if (inSkill) return `${SKILL_ROOT}/${inSkill}`;
  if (before.endsWith('](') && written.includes('%')) return unescapeUrl(written);
  return /^[\w-]+\.\w+$/.test(written) && LEADS_NEARBY.test(before) ? `./${written}` : expand(written, file);
}

/** The offset up to which a file is structure rather than prose. */
function structureEnd(path: string, text: string, item: Item | undefined, { usesRootToken }: Draft): number {
  if (path.endsWith('.md')) return text.startsWith('---\n') ? text.indexOf('\n---', 3) : 0;
  return item?.kind === 'workflow' && !usesRootToken ? text.length : 0;
}

/** A match, with everything that its own file reveals about it. */
interface Weighed extends TextMatch {
  weight?: Mention['weight'];
  isMade: boolean;
}

/** All that the scan of a file depends on, besides its text. */
interface ScanOptions extends Pick<TextMatch, 'file' | 'isInAgent' | 'isInPlainPackage'> {
  /** The offset up to which the file is structure. */
  end: number;
  /** The module's code. */
  code: string;
  hasPersona: boolean;
}

interface Scan {
  textMatches: Weighed[];
  /** The items that the file names in other ways than by a path. */
  named: Mention[];
  /** The paths that start at the variable for the plugin's folder, or climb out of the skill's folder. */
  anchored: Mention[];
}

function scanText(text: string, { end, code, hasPersona, ...setting }: ScanOptions): Scan {
  const isMarkdown = setting.file.endsWith('.md');
  const textMatches = findMentions(text, isMarkdown).map((finding) => {
    const textMatch = Object.assign(finding, setting, { isInStructure: finding.offset < end });
    const weight = textMatch.kind === 'name' ? weighName(textMatch) : (ruleFor(textMatch)?.weight ?? 'prose');
    return Object.assign(textMatch, { weight, isMade: isBeingMade(textMatch) });
  });
  const named = isMarkdown ? itemNamesIn(text, { code, isPlain: setting.isInPlainPackage }, hasPersona) : [];
  return { textMatches, named, anchored: anchoredMentions(text) };
}

/** Caches each file's scans by their options, so that watch mode scans only changed files. */
const scansOf = perFile((file) => memoize((options: string) => scanText(textOf(file), JSON.parse(options))));

function scanOf(path: string, file: File, item: Item | undefined, draft: Draft): Scan {
  const options: ScanOptions = {
    file: path,
    end: structureEnd(path, textOf(file), item, draft),
    isInAgent: /^agents\/[^/]+$/.test(path) && !(item && isSubagent(item)),
    isInPlainPackage: draft.isPlain,
    code: draft.code,
    hasPersona: item !== undefined && personaOf(item) !== undefined && !isSubagent(item),
  };
  return scansOf(file)(JSON.stringify(options));
}

/**
 * Turns matches into mentions: one for each line that really refers to a file, and one for all passing uses of the same
 * path.
 */
function weighAll(textMatches: Weighed[], expand: Expander, isMadeElsewhere: (means: string) => boolean): Mention[] {
  const meant = textMatches.map((textMatch) => ({ textMatch, means: meaningOf(textMatch, expand) }));
  const made = meant.filter(({ textMatch, means }) => textMatch.isMade || OUTPUT_FOLDER.test(means));
  const outputs = new Set(made.map(({ textMatch }) => `./${nameOf(textMatch.written)}`));
  const mentions = new Map<string, Mention>();
  for (const { textMatch, means } of meant) {
    const { kind, written, line, weight: ruled } = textMatch;
    if (!ruled || IN_PROJECT.test(means)) continue;
    // A file that the model is to write is not expected to exist yet, wherever else it is named.
    const weight = ruled === 'prose' && (outputs.has(means) || isMadeElsewhere(means)) ? 'loose' : ruled;
    const key = weight === 'loose' || kind === 'name' ? written : `${line} ${written}`;
    const isOutweighed = weight !== 'loose' && kind === 'name';
    if (!mentions.has(key) || isOutweighed)
      mentions.set(key, { text: written, line, weight, ...(means !== written && { means }) });
  }
  return [...mentions.values()];
}

/** v4 names files without folder or extension: a command's default, a step's `uses`, a team's workflows. */
function v4Mentions(path: string, text: string): Mention[] {
  const lines = text.split('\n');
  const workflowsLine = /teams\//.test(path) ? lines.findIndex((content) => content.startsWith('workflows:')) : -1;
  return lines.flatMap((content, index): Mention[] => {
    const listed = workflowsLine !== -1 && index > workflowsLine ? /^\s+- ([\w.-]+)\s*$/.exec(content) : null;
    const used = path.startsWith('workflows/') ? /^\s*uses: *([\w./-]+)\s*$/.exec(content) : null;
    const name = (listed ?? /default ?-> ?([\w-]+)/.exec(content) ?? used)?.[1];
    return name ? [{ text: name, means: `file:${nameOf(name)}`, line: index + 1, weight: 'prose' }] : [];
  });
}

/** Mentions by path within the module. */
export function scanMentions(draft: Draft, found: FoundItem[]): Map<string, Mention[]> {
  const prompts = [...draft.files].filter(([path]) => isPrompt(path));
  const items = new Map(found.map(({ path, item }) => [path, item]));
  const expand = variableExpander(draft, found);
  const scans = prompts.map(([path, { file }]) => ({ path, file, ...scanOf(path, file, items.get(path), draft) }));

  // A file that one prompt creates may be read by others. For a bare name or a relative path, that holds only within
  // one skill or workflow.
  const folders = new Set(found.flatMap(({ path, item }) => (wholeFolderOf(item) ? folderOf(path) : [])));
  const scopeOf = (file: string): string => ancestorsOf(file).findLast((folder) => folders.has(folder)) ?? file;
  const keyOf = (file: string, means: string): string => (/^\w.*\//.test(means) ? means : `${scopeOf(file)} ${means}`);
  const made = new Set(
    scans
      .flatMap(({ textMatches }) => textMatches.filter((one) => one.kind === 'path' && one.isMade))
      .map((one) => keyOf(one.file, meaningOf(one, expand))),
  );

  const mentions = new Map<string, Mention[]>();
  for (const { path, file, textMatches, named, anchored } of scans) {
    const v4 = draft.usesRootToken && items.has(path) ? v4Mentions(path, textOf(file)) : [];
    const names = new Set([...v4, ...named.filter(({ weight }) => weight !== 'loose')].map(({ text }) => text));
    const weighed = weighAll(textMatches, expand, (means) => made.has(keyOf(path, means)));
    const kept = weighed.filter(({ text }) => !names.has(text));
    const scanned = new Set(kept.map(({ text }) => text));
    const further = anchored.filter(
      (one) => !kept.some(({ text, means = text }) => text === one.text && means === one.means),
    );
    mentions.set(path, [...v4, ...kept, ...named.filter(({ text }) => !scanned.has(text)), ...further]);
  }
  return mentions;
}
