// A bundle in the shapes that chat products take: a skill to upload, and the instructions and files of a project.

import type { ChatLimits, ChatProduct } from '../../../model/chat-products.ts';
import { SPECIFIED_KEYS, skillName } from '../../../model/skill-rules.ts';
import { unique } from '../../../support/base/collections.ts';
import { type Diagnostic, problem } from '../../../support/base/diagnostics.ts';
import { type File, type FileMap, textFile, textOf } from '../../../support/base/files.ts';
import { ancestorsOf, folderOf, isInside } from '../../../support/base/paths.ts';
import { shortened, shortList, slug } from '../../../support/base/text.ts';
import { promptFile } from '../../../support/syntax/frontmatter.ts';
import type { TokenCounter } from '../../../support/syntax/tokens.ts';
import { zipFile } from '../../../support/syntax/zip.ts';
import { TEST_DATA } from '../../read/mentions/weigh.ts';
import { inFolder } from '../files.ts';
import { placeIn, skillFolder } from '../standalone/folder.ts';
import type { Bundle, BundleForms } from './bundle.ts';
import { type KnowledgeFile, knowledgeOf } from './knowledge.ts';
import { guideOf, instructionsOf } from './preamble.ts';

/** One output. Text is kept in its pieces, which bundles share, so that the page stores each piece once. */
export type Download = { path: string; role: 'bundle' | 'instructions' | 'knowledge' | 'skill' } & (
  | { pieces: string[] }
  | { file: File }
);

function limitProblems(
  { id }: Bundle,
  product: ChatProduct,
  instructions: string,
  files: KnowledgeFile[],
): Diagnostic[] {
  const sizes = [
    ['instructions', instructions.length, 'characters of instructions'],
    ['files', files.length, 'knowledge files'],
    ['fileBytes', Math.max(...files.map(({ bytes }) => bytes)), 'bytes in one section'],
    ['fileTokens', Math.max(...files.map(({ tokens }) => tokens)), 'tokens in one section'],
  ] as const;
  return sizes.flatMap(([key, size, unit]) => {
    const limit = product.limits[key] ?? Infinity;
    const hint = `Make it reach less, or raise web.limits.${product.id}.${key} in bundle.config.ts if ${product.name} now takes more.`;
    const message = `${id} has ${size} ${unit}, and the limit for ${product.name} is ${limit}.`;
    return size > limit ? [problem('WEB_LIMIT', message, { hint })] : [];
  });
}

function skillNameOf({ module, name, kind }: Bundle, products: ChatProduct[]): string {
  const full = slug([module, kind === 'team' && !name.includes('team') ? 'team' : '', name].join('-'));
  const reserved = products.flatMap(({ reservedWords = [] }) => reservedWords);
  return skillName(reserved.reduce((text, word) => text.replaceAll(word, '-'), full)) || kind;
}

function skillDescriptionOf({ kind, title, description }: Bundle): string {
  const who = kind === 'agent' || kind === 'team' ? `Use when the user asks for ${title}.` : '';
  // Chat products refuse a description that has anything like an HTML tag.
  return `${who} ${description || title}`.replaceAll('<', '‹').replaceAll('>', '›').trim();
}

const entriesIn = (files: FileMap): number => unique([...files.keys()].flatMap(ancestorsOf)).length + files.size + 1;

/** Warns of frontmatter keys outside the Agent Skills specification, which the zip keeps and an upload may refuse. */
export function uploadNotices({ id, frontmatter }: Bundle): Diagnostic[] {
  const keys = Object.keys(frontmatter).filter((key) => !SPECIFIED_KEYS.includes(key));
  const message = `The skill zip of ${id} keeps frontmatter keys that an upload may refuse: ${shortList(keys)}.`;
  const hint = 'If it is refused, use the text file, or take those keys out of the source.';
  return keys.length > 0 ? [problem('EXPORT_NOTICE', message, { hint })] : [];
}

/** The files that a bundle's scripts may open: all but the Markdown in the folder that has a script or its `scripts`. */
function scriptData({ carried, texts }: Bundle): [string, File][] {
  const homes = unique(Array.from(carried.keys(), (path) => folderOf(path).replace(/\/scripts(\/.*)?$/, '')));
  return [...texts].flatMap(([path, text]) =>
    !path.endsWith('.md') && homes.some((home) => isInside(path, home)) ? [[path, textFile(text)]] : [],
  );
}

/**
 * One zip, within the limits of all `products`. With too many files for an upload, its texts are joined into knowledge
 * files. If that is not enough, it goes without its scripts' tests, and then without its scripts.
 */
export function skillZip(
  { text, skill }: BundleForms,
  products: ChatProduct[],
  tokensIn: TokenCounter,
  report: Diagnostic[],
): File {
  const least = (key: keyof ChatLimits): number => Math.min(...products.map(({ limits }) => limits[key] ?? Infinity));
  const name = skillNameOf(skill, products);
  const description = shortened(skillDescriptionOf(skill), least('description'));
  const entryWith = (body: string): string =>
    textOf(promptFile({ ...skill.frontmatter, name, description }, `\n${body}`));
  const fits = (files: FileMap): boolean => entriesIn(files) <= least('skillEntries');
  const zipped = (files: FileMap): File => zipFile(new Map(inFolder(name, files)));
  const joined = (bundle: Bundle): FileMap => {
    const files = skillFolder({ name, entry: entryWith(instructionsOf(bundle, 'references')), files: new Map() });
    for (const file of knowledgeOf(bundle, guideOf(bundle, 'references'), {}, tokensIn))
      files.set(`references/${file.name}`, textFile(file.pieces.join('')));
    for (const [path, file] of [...bundle.carried, ...scriptData(bundle)]) files.set(placeIn(undefined, path), file);
    return files;
  };

  const asFiles = skillFolder({
    name,
    entry: entryWith(`${instructionsOf(skill, 'files')}\n${guideOf(skill, 'files')}`),
    files: new Map([...Array.from(skill.texts, ([path, each]) => [path, textFile(each)] as const), ...skill.carried]),
    isInstruction: (path) => !skill.carried.has(path),
  });
  if (fits(asFiles)) return zipped(asFiles);
  const withScripts = joined(skill);
  if (fits(withScripts) || skill.carried.size === 0) return zipped(withScripts);

  const withoutTests = new Map([...withScripts].filter(([path]) => !TEST_DATA.test(path)));
  const keepsScripts = fits(withoutTests);
  const dropped = keepsScripts ? 'the tests of its scripts' : 'its scripts and binary files';
  const message = `The skill zip of ${skill.id} goes without ${dropped}: with them it has ${entriesIn(withScripts)} files and folders, and the limit is ${least('skillEntries')}.`;
  const hint =
    'Take fewer files, with --only or `exclude` in module.yaml, or raise skillEntries under web.limits in bundle.config.ts.';
  report.push(problem('EXPORT_NOTICE', message, { hint }));
  return zipped(keepsScripts ? withoutTests : joined(text));
}

/** The instructions to paste into a project, and the files to upload to it. */
export function projectKit(
  bundle: Bundle,
  product: ChatProduct,
  tokensIn: TokenCounter,
  report: Diagnostic[],
): Download[] {
  const instructions = instructionsOf(bundle, 'knowledge', product.limits.instructions);
  const files = knowledgeOf(bundle, guideOf(bundle, 'knowledge'), product.limits, tokensIn);
  report.push(...limitProblems(bundle, product, instructions, files));
  const base = `${product.id}/${bundle.id}`;
  return [
    { path: `${base}/instructions.txt`, role: 'instructions', pieces: [instructions] },
    ...files.map(({ name, pieces }): Download => ({ path: `${base}/knowledge/${name}`, role: 'knowledge', pieces })),
  ];
}
