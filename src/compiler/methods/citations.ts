// The methods that modules' prompts name, and whether the registry has them.

import type { Registry } from '../../model/methods.ts';
import type { Program } from '../../model/program.ts';
import { type Diagnostic, locate, problem } from '../../support/base/diagnostics.ts';
import { bytesAsText, perFile, textOf } from '../../support/base/files.ts';
import { isPrompt } from '../../support/base/paths.ts';
import { lineIndex } from '../../support/base/text.ts';
import { fencesIn } from '../../support/syntax/fences.ts';
import { whyUnknown } from './lookup.ts';
import { methodFinder } from './resolve/references.ts';

/** Each captures a reference. A bare `#26` or `#Name` is left alone: in prose it is a ticket or an anchor. */
const FORMS = [
  // `method:Pre-mortem Analysis`
  /`(method:(?![\s{<$])[^`\n]{1,80})`/,
  // method:26, method:kill-criteria, core:26
  /(?<![\w./:?&=@-])(method:#?[a-z\d][a-z\d-]*|core:#?\d{1,3})(?![\w:/(-]|\.\w)/,
  // method #26
  /\b[Mm]ethod\s`?(#\d+)\b/,
  // method `#Pre-mortem Analysis`
  /\b[Mm]ethod\s`(#[A-Z][^`\n]{1,80})`/,
];
const CITATION = new RegExp(FORMS.map(({ source }) => source).join('|'), 'g');
const MAY_CITE = /method:\S|core:[#\d]|[Mm]ethod\s`?#/;

/** Matches text that only looks like a method reference: an HTTP verb, or a placeholder such as `method:NAME`. */
const NOT_A_METHOD = /^method:(get|head|post|put|patch|delete|options|[A-Z_]+)$/;

interface Cited {
  reference: string;
  line: number;
}

const citationsIn = perFile((file): Cited[] => {
  if (!MAY_CITE.test(bytesAsText(file))) return [];
  const text = textOf(file);
  const lineOf = lineIndex(text);
  // An XML block holds instructions. Any other fenced block is sample code or data.
  const samples = fencesIn(text).filter(({ language }) => language !== 'xml');
  return [...text.matchAll(CITATION)]
    .filter(({ index }) => !samples.some(({ start, end }) => start <= index && index < end))
    .map((match) => ({ reference: match.slice(1).join(''), line: lineOf(match.index) }))
    .filter(({ reference }) => !NOT_A_METHOD.test(reference));
});

/** Plain packages know nothing of methods, so only BMAD modules are looked at. */
export function deadCitations({ files }: Program, registry: Registry): Diagnostic[] {
  const find = methodFinder(registry.methods);
  const dead = [...files]
    .filter(([path, { module }]) => module.form === undefined && isPrompt(path))
    .flatMap(([, entry]) => citationsIn(entry.file).map((cited) => ({ ...cited, entry })))
    .filter(({ reference }) => !find(reference));
  return dead.map(({ reference, line, entry }) => {
    const { message, hint } = whyUnknown(registry, reference);
    return problem('DEAD_METHOD', message, { ...locate(entry, line, reference), hint });
  });
}
