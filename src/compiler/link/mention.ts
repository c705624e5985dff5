// Decides what one mention names in the installed tree.

import { installedPathIn, PROJECT_FILE } from '../../model/layout.ts';
import type { Mention, Module } from '../../model/module.ts';
import { relocate } from '../../model/relocate.ts';
import { folderOf, isInside, isPrompt, nameOf, relativeTo, resolvePath, topOf } from '../../support/base/paths.ts';
import { type Layout, typeInFolder } from './layout.ts';

/** The files a mention names, or where it should have been. Neither, if it is about something we do not ship. */
export interface MentionTargets {
  targets: string[];
  missing?: string;
}

const NOT_OURS: MentionTargets = { targets: [] };
const missing = (expected: string): MentionTargets => ({ targets: [], missing: expected });

/** Written by us, by the user or at run time, so never among a module's files. */
const GENERATED =
  /^(_config|custom|render|_?memory)(\/|$)|^([\w-]+\/)?(config(\.user)?\.(ya?ml|toml)|module-help\.csv)$|^$/;
const COMPUTED = /[{}*<>$%]|\.\.\.|…|(^|[-_/])(N+|X+|Y{2,}|[xn]{2,}|foo)([-_./]|$)/;
const PLAIN_FILE = /^[^:]*(?<!\.agent)\.\w+$/;
const OWN_FOLDER = /^\{(?:skill-root|skill_root|installed_path|workflow_path)\}\/(.*)$/;
/** Names that can only be a workflow's or skill's own files, never the project's. */
const OWN_FILES = /^(steps(-\w+)?|references|assets|resources)\/|^step-(\w-)?\d/;

/** Reference material, whose mentions of steps are about other workflows. */
const BACKGROUND = /\/(resources|knowledge|data|docs)\//;

/**
 * Whether a folder is a whole module, a top folder of a BMAD module, or a folder of items. A mention of such a folder only
 * describes it, whereas a mention of a data folder means that it is needed.
 */
function isCollection(folder: string, below: string[], { files, owners }: Layout): boolean {
  const { module } = files.get(below[0] ?? '') ?? {};
  const depth = folder.split('/').length;
  if (depth === 1) return true;
  if (depth === 2) return module?.form !== 'plain' || module.items.some(({ path }) => isInside(path, folder));
  return below.some((each) => owners.has(folderOf(each)) && folderOf(each) !== folder);
}

function existing(path: string, layout: Layout): string[] | undefined {
  const { files, folders } = layout;
  if (files.has(path)) return [path];
  const markdown = `${path.replace(/\.agent\.ya?ml$/, '')}.md`;
  if (files.has(markdown)) return [markdown];
  const below = folders.get(path);
  if (!below) return undefined;
  return isCollection(path, below, layout) ? [] : below;
}

function firstExisting(paths: (string | undefined)[], layout: Layout): MentionTargets | undefined {
  for (const path of paths) {
    const targets = path === undefined ? undefined : existing(path, layout);
    if (targets) return { targets };
  }
  return paths.some((path) => path !== undefined && GENERATED.test(path)) ? NOT_OURS : undefined;
}

/** In a tool's folder all skills are siblings, however their module nests them. */
function amongSiblingSkills(from: string, text: string, layout: Layout): string[] {
  const skill = layout.ownersOf(from).find((folder) => layout.owners.get(folder)?.kind === 'skill');
  if (skill === undefined) return [];
  return [`_/${relativeTo(folderOf(from), skill)}`, '_'].flatMap((base) => {
    const flat = resolvePath(base.replace(/\/$/, ''), text) ?? '';
    const sibling = layout.skillFolders.get(topOf(flat));
    return sibling ? [sibling + flat.slice(topOf(flat).length)] : [];
  });
}

/**
 * Whether the module has a file of this type in that folder. If not, a path such as `./scripts/deploy.sh` means the
 * user's project.
 */
const hasSiblingOfItsType = (path: string, { fileTypes }: Layout): boolean => fileTypes.has(typeInFolder(path));

function resolveRelative(from: string, text: string, module: Module, layout: Layout): MentionTargets {
  const owners = layout.ownersOf(from);
  const isExplicit = text.startsWith('./') || text.startsWith('../');
  // Only inside a skill can `../` also be relative to the skill's root.
  const roots = text.startsWith('../') ? owners.filter((owner) => layout.owners.get(owner)?.kind === 'skill') : owners;
  const mayBeFromTop = !isExplicit && module.form !== 'plain' && !PROJECT_FILE.test(`./${text}`);
  const bases = [folderOf(from), ...roots, ...(mayBeFromTop ? [module.code] : [])];
  const places = bases.map((base) => resolvePath(base, text));
  const siblings = text.startsWith('../') ? amongSiblingSkills(from, text, layout) : [];
  const found = firstExisting([...places, ...siblings], layout);
  if (found) return found;
  // A plain package may write a path from its top folder. Here such a path only counts within the same skill, since
  // `namedFileMentions` decides about files outside the skill.
  const fromTop = (module.form === 'plain' && resolvePath(module.code, text)) || '';
  if (layout.files.has(fromTop)) return { targets: owners.some((owner) => isInside(fromTop, owner)) ? [fromTop] : [] };

  const [nearest = text, inOwner = nearest] = places;
  if (isExplicit) return isPrompt(text) || hasSiblingOfItsType(nearest, layout) ? missing(nearest) : NOT_OURS;
  // A bare name may be anywhere in its workflow or skill, and in v4 anywhere in its module.
  const scope = owners.at(-1) ?? (module.usesRootToken ? module.code : undefined);
  const namesakes = (layout.pathsByName.get(nameOf(text)) ?? []).filter(
    (path) => scope !== undefined && isInside(path, scope) && path.endsWith(`/${text}`),
  );
  if (namesakes.length > 0) return { targets: namesakes };
  if (!text.includes('/')) {
    // If just one file has that name, the text is about a step of another workflow.
    const isOwn = OWN_FILES.test(text) && !BACKGROUND.test(from) && layout.pathsByName.get(text)?.length !== 1;
    return owners.length > 0 && isOwn ? missing(nearest) : NOT_OURS;
  }
  const startsInside = owners.some((owner) => layout.folders.has(`${owner}/${topOf(text)}`));
  return owners.length > 0 && (startsInside || OWN_FILES.test(text)) ? missing(inOwner) : NOT_OURS;
}

/** The whole sentence around a mention, even if the sentence spans several lines. */
function sentenceAround({ text, line }: Mention, lines: string[]): string {
  const passage = lines.slice(Math.max(0, line - 3), line + 1).join('\n');
  return passage.split(/[.!?]\s|\n\n/).find((sentence) => sentence.includes(text)) ?? '';
}

/** Whether prose means the file of another skill, which it names in the same sentence, or by a path anywhere. */
function isNamedElsewhere(from: string, mention: Mention, layout: Layout): boolean {
  const { text, weight, means } = mention;
  if (weight !== 'prose' || means || text.startsWith('.') || !layout.pathsByName.has(nameOf(text))) return false;
  const lines = layout.linesOf(from);
  const siblings = lines.flatMap((line) => line.match(/(?<=\.\.\/)[\w-]+(?=\/)/g) ?? []);
  const words = [...(sentenceAround(mention, lines).match(/[\w-]+/g) ?? []), ...siblings];
  return words.some((word) => layout.files.has(`${layout.skillFolders.get(word)}/${text}`));
}

/** v4 names a file without its folder, and often without its extension or with the wrong one. */
function resolveName(name: string, module: Module, { files, pathsByName }: Layout): MentionTargets {
  const stem = name.replace(/\.(md|ya?ml)$/, '');
  const paths = ['md', 'yaml'].flatMap((extension) => pathsByName.get(`${stem}.${extension}`) ?? []);
  const codes = [module.code, ...module.dependencies.map(({ code }) => code)];
  const target = codes.map((code) => paths.find((path) => files.get(path)?.module.code === code)).find(Boolean);
  if (!target) return missing(`${module.code}/${name}`);
  return {
    targets: [target],
    missing: name === stem || name === nameOf(target) ? undefined : `${folderOf(target)}/${name}`,
  };
}

export function resolveMention(from: string, mention: Mention, module: Module, layout: Layout): MentionTargets {
  const written = mention.means ?? mention.text;
  // Most loose mentions name a file of the user's project. With no file of that name, there is nothing to look up.
  const isForeign = mention.weight === 'loose' && PLAIN_FILE.test(written) && !layout.pathsByName.has(nameOf(written));
  if (isForeign) return NOT_OURS;
  const text = relocate(written, module);
  if (text.startsWith('skill:')) {
    const item = layout.commands.get(/^skill:([\w-]*)/.exec(text)?.[1] ?? '');
    return item ? { targets: [item.path] } : missing(text);
  }
  if (text.startsWith('item:')) {
    const item = layout.qualified.get(text.slice('item:'.length));
    return item ? { targets: [item.path] } : missing(`skill:${text.slice(text.lastIndexOf(':') + 1)}`);
  }
  if (text.startsWith('file:')) return resolveName(text.slice('file:'.length), module, layout);

  const startsAtModule = text.startsWith(`${module.code}/`) && layout.folders.has(text.split('/', 2).join('/'));
  const installed = startsAtModule ? text : installedPathIn(text);
  if (installed !== undefined) {
    // No module has a file at the very top of `_bmad`.
    if (COMPUTED.test(installed) || /^[^/]+\.\w+$/.test(installed)) return NOT_OURS;
    // The shared scripts come with upstream's core. If that is absent, an install says so once, and no path is at fault.
    if (isInside(installed, 'scripts') && !layout.folders.has('scripts')) return NOT_OURS;
    return firstExisting([installed], layout) ?? missing(installed);
  }
  const inOwnFolder = OWN_FOLDER.exec(text)?.[1];
  if (COMPUTED.test(inOwnFolder ?? text) || /^[/~@]/.test(text)) return NOT_OURS;
  if (inOwnFolder === undefined) {
    const resolved = resolveRelative(from, text, module, layout);
    return resolved.missing !== undefined && isNamedElsewhere(from, mention, layout) ? NOT_OURS : resolved;
  }
  const places = layout.ownersOf(from).map((owner) => resolvePath(owner, inOwnFolder));
  const siblings = amongSiblingSkills(from, inOwnFolder, layout).slice(-1);
  return firstExisting([...places, ...siblings], layout) ?? (places[0] ? missing(places[0]) : NOT_OURS);
}
