// What a person who installs has to know about plugins: what they still need, and what their marketplace has changed.

import type { Resolution } from '../../model/compilation.ts';
import type { Module } from '../../model/module.ts';
import type { Program } from '../../model/program.ts';
import type { CompileRequest } from '../../model/request.ts';
import { type Diagnostic, problem } from '../../support/base/diagnostics.ts';
import { isCode } from '../../support/base/paths.ts';
import { shortList } from '../../support/base/text.ts';
import { answerFor } from '../link/options.ts';

function missingPlugins({ code: dependent, dependencies }: Module, { modules }: Program): Diagnostic[] {
  return dependencies
    .filter(({ code, marketplace }) => marketplace !== undefined && !modules.some((module) => module.code === code))
    .map(({ code, marketplace }) =>
      problem(
        'NOT_SET_UP',
        `${dependent} needs the plugin ${code}${marketplace && `@${marketplace}`}, which no source of the project has.`,
        {
          hint: `Install it from its marketplace: frostpack install OWNER/REPOSITORY --modules ${code}`,
        },
      ),
    );
}

function unsetOptions(module: Module, program: Program): Diagnostic[] {
  const { code, options = [], variables } = module;
  const unset = options.filter((option) => option.required && answerFor(option, module, program) === undefined);
  const question = unset.find(({ key }) => variables.some((variable) => variable.key === key));
  const message = `${code} takes these values from the environment of your coding tool: ${shortList(unset.map(({ variable }) => variable))}.`;
  const hint = `Set them before you start the tool.${question ? ` One that is no secret can be stored: --set ${code}.${question.key}=VALUE` : ''}`;
  return unset.length > 0 ? [problem('NOT_SET_UP', message, { hint })] : [];
}

/** A tool hands a plugin's settings to its hooks and servers. A script that the model runs gets none from us. */
function unreachedScripts({ code, options = [], files }: Module): Diagnostic[] {
  const scripts = options.length > 0 ? [...files].filter(([path]) => isCode(path) && path.includes('/skills/')) : [];
  const isRead = (name: string): boolean =>
    scripts.some(([, { file }]) =>
      [name, name.replace(/(?<=_OPTION_).*/, '')].some((part) => file.bytes.includes(part)),
    );
  const names = options.flatMap(({ passed }) => (passed && isRead(passed.as) ? passed.as : []));
  const message = `The scripts of ${code}'s skills read settings from the environment, where no answer is put: ${shortList(names)}.`;
  return names.length > 0 ? [problem('NOT_SET_UP', message, { hint: 'Set them before you start the tool.' })] : [];
}

/** A plugin keeps its code when it is renamed, so that its answers, patches and approval go on applying. */
function renamedPlugins({ chosen }: Resolution): Diagnostic[] {
  return chosen.flatMap(({ module: { code }, aliases: [present, ...former] = [], source }) =>
    former.includes(code) && !source.request.pin
      ? problem('RENAMED', `The plugin ${code} is now called ${present}. In this project it keeps the name ${code}.`, {
          hint: '`install` and frostpack.yaml take either name. Other commands take the one that it has here.',
        })
      : [],
  );
}

function optionalPlugins({ chosen, named }: Resolution): Diagnostic[] {
  const codes = named
    .flatMap(({ modules, request }) => (request.knownCodes?.length ? [] : modules))
    .filter(({ isOptional, module }) => isOptional && !chosen.some((each) => each.module === module))
    .map(({ module }) => module.code);
  const message = `Not taken, since their authors leave them off by default: ${shortList(codes)}.`;
  return codes.length > 0 ? [problem('NOT_TAKEN', message, { hint: `To add one: frostpack install ${codes[0]}` })] : [];
}

export const pluginNotices = (program: Program, resolution: Resolution): Diagnostic[] => [
  ...program.modules.flatMap((module) => [
    ...missingPlugins(module, program),
    ...unsetOptions(module, program),
    ...unreachedScripts(module),
  ]),
  ...renamedPlugins(resolution),
  ...optionalPlugins(resolution),
];

/** A plugin that its marketplace has removed goes, unless that would turn approved powers off. */
export const removalProblems = ({ removed }: Resolution, { approved = [] }: CompileRequest): Diagnostic[] =>
  removed.map((code) =>
    approved.includes(code)
      ? problem(
          'APPROVAL_CHANGED',
          `The marketplace of ${code} has removed it, and its approved powers would go too.`,
          {
            hint: `To let it go: frostpack uninstall ${code}`,
          },
        )
      : problem('DEPRECATED', `The marketplace of ${code} has removed it, so it is not installed.`, {
          hint: 'To keep it, name an earlier version of the marketplace.',
        }),
  );
