// Passwords that a release would publish. An author's text is never changed, so each is an error for the author to mend.

import type { Resolution } from '../../model/compilation.ts';
import { locateInDescriptor } from '../../model/items.ts';
import type { Module } from '../../model/module.ts';
import type { Program } from '../../model/program.ts';
import { holdsPassword, passwordOffsets } from '../../support/base/credentials.ts';
import { type Diagnostic, problem, type SourceFile } from '../../support/base/diagnostics.ts';
import { isBinary, perFile, textOf } from '../../support/base/files.ts';
import { joinPath } from '../../support/base/paths.ts';
import { lineAt } from '../../support/base/text.ts';

/** The line of a file's first address with a password. Null if there is none, since `perFile` does not cache undefined. */
const passwordLine = perFile((file): number | null => {
  const [offset] = file.bytes.includes('://') && !isBinary(file) ? passwordOffsets(textOf(file)) : [];
  return offset === undefined ? null : lineAt(textOf(file), offset);
});

/** Reports that line without quoting it. */
function passwordIn({ source, file }: SourceFile): Diagnostic[] {
  const line = passwordLine(file);
  if (line === null) return [];
  return [problem('SECRET', 'An address on this line holds a password or a token.', { file: source, line })];
}

/**
 * Reports passwords in the module's metadata and settings. Addresses in `about` and of dependencies are published with
 * the password removed.
 */
function passwordsAround(module: Module, { settings }: Program): Diagnostic[] {
  const { code, about, description, notes, variables } = module;
  const readme = about?.readme ? passwordIn({ source: `The README of ${code}`, file: about.readme }) : [];
  const answered = (settings.get(code) ?? []).filter(({ value }) => holdsPassword(String(value)));
  const isInDescriptor = answered.length === 0 && holdsPassword(JSON.stringify([description, notes, variables]));
  return [
    ...(module.files.has(`${code}/README.md`) ? [] : readme),
    ...answered.map(({ key }) => problem('SECRET', `The setting ${code}.${key} holds a password or a token.`)),
    ...(isInDescriptor
      ? [problem('SECRET', `The descriptor of ${code} holds a password or a token.`, locateInDescriptor(module))]
      : []),
  ];
}

export function secretProblems(program: Program, { plugins }: Resolution): Diagnostic[] {
  const pluginFiles = plugins.flatMap(({ tree }) =>
    Array.from(tree.files, ([path, file]) => ({ source: joinPath(tree.label, path), file })),
  );
  return [
    ...[...program.files.values(), ...program.patches, ...pluginFiles].flatMap(passwordIn),
    ...program.modules.flatMap((module) => passwordsAround(module, program)),
  ];
}
