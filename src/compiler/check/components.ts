import type { Components } from '../../model/components.ts';
import { isLocalServer } from '../../model/components.ts';
import type { Program } from '../../model/program.ts';
import { unique } from '../../support/base/collections.ts';
import type { Diagnostic } from '../../support/base/diagnostics.ts';
import { problem } from '../../support/base/diagnostics.ts';
import { isCode, isInside, resolvePath } from '../../support/base/paths.ts';
import { readComponents } from '../read/components/components.ts';

/** A path after the variable for the plugin's folder. A quote may close between the two. */
const PATH_IN_PLUGIN = /\$\{?(?:CLAUDE_)?PLUGIN_ROOT\}?["']?\/([\w@./-]+)(?=["'\s;|&)]|$)/g;

/**
 * The scripts that some words of a command name in the module's folder: the program itself, and any file with the
 * extension of a script. Other paths may be outputs, and packages may be installed at run time.
 */
function scriptsIn(words: string): string[] {
  return Array.from(words.matchAll(PATH_IN_PLUGIN)).flatMap(({ 1: path = '', index }) =>
    (isCode(path) || index <= 1) && !path.includes('node_modules/') ? path : [],
  );
}

/** A statement that gives the variable for the plugin's folder another value. */
const ROOT_ASSIGNMENT = /\b((?:CLAUDE_)?PLUGIN_ROOT)=["']?([^"'\s;&]*)["']?(?=(?: +\w+=[^\s;&]*)* *(?:;|&&))/;

/** If a command assigns the variable for the plugin's folder, puts that value in place of each later use. */
function withRootAssigned(command: string): string {
  const assignment = ROOT_ASSIGNMENT.exec(command);
  if (!assignment) return command;
  const { 0: statement, 1: name, 2: value = '', index } = assignment;
  const use = RegExp(`\\$(\\{${name}\\}|${name}\\b)`, 'g');
  const end = index + statement.length;
  return command.slice(0, end) + command.slice(end).replace(use, () => value);
}

function missingScripts({ modules }: Program, { hooks, servers }: Components): Diagnostic[] {
  const commands = [
    ...hooks.map((hook) => ({
      ...hook,
      what: `The ${hook.event} hook`,
      words: [hook.handler.command, hook.handler.args],
    })),
    ...servers.map(({ connection, ...server }) => ({
      ...server,
      what: `The MCP server ${server.name}`,
      words: isLocalServer(connection) ? [connection.command, connection.args, connection.cwd] : [],
    })),
  ];
  return commands.flatMap(({ code, path, line, what, words }) => {
    const { files, supportFiles } = modules.find((module) => module.code === code) ?? {};
    const isMissing = (script: string): boolean => {
      const installed = resolvePath(code, script) ?? '';
      return isInside(installed, code) && !files?.has(installed) && !supportFiles?.has(installed);
    };
    const command = withRootAssigned(words.flat().join(' '));
    const above = Array.from(command.matchAll(PATH_IN_PLUGIN), ([, each = '']) => each).filter((each) =>
      /^\.\.(\/|$)/.test(each),
    );
    return [
      ...unique(scriptsIn(command))
        .filter(isMissing)
        .map((script) => `${what} runs ${script}, which ${code} does not ship.`),
      ...unique(above).map(
        (each) => `${what} needs ${each}, which lies above the folder of ${code} and is not installed.`,
      ),
    ].map((message) => problem('SCRIPT_MISSING', message, { file: files?.get(path)?.source, line }));
  });
}

export function componentProblems(program: Program): Diagnostic[] {
  const report: Diagnostic[] = [];
  const components = readComponents(program.modules, (path) => program.files.get(path), report);
  return [...report, ...missingScripts(program, components)];
}
