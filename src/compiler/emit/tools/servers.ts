// Approved MCP servers, in each tool's form. A variable stays a reference: no value of one is ever written.

import renderStarter from '../../../../templates/server-starter.hbs';
import type { LocalServer, RemoteServer, Server } from '../../../model/components.ts';
import { isLocalServer } from '../../../model/components.ts';
import { BMAD } from '../../../model/layout.ts';
import type { Scope, ServerPlace } from '../../../model/tools/tool.ts';
import { mapValues, unique, unlessEmpty } from '../../../support/base/collections.ts';
import type { Diagnostic } from '../../../support/base/diagnostics.ts';
import { problem } from '../../../support/base/diagnostics.ts';
import type { FileMap } from '../../../support/base/files.ts';
import { textFile } from '../../../support/base/files.ts';
import { isInside, resolvePath } from '../../../support/base/paths.ts';
import { serverKey } from './plugin-names.ts';
import type { Destination, Piece, Setup } from './setup.ts';
import { bmadFolderOf, destinationsOf, fileInUse, lackingKind } from './setup.ts';

const VARIABLE = /\$\{(?:env:)?([\w.]+)(?::-([^}]*))?\}/g;
const IS_FOLDER = /^(CLAUDE_PROJECT_DIR|(CLAUDE_)?PLUGIN_(ROOT|DATA))$/;
const STARTER = '_config/start-server.cjs';

const variablesIn = (texts: string[]): { name: string; usual?: string }[] =>
  texts.flatMap((text) => Array.from(text.matchAll(VARIABLE), ([, name = '', usual]) => ({ name, usual })));

/** Returns the variable's name if the whole text is one variable. */
const onlyVariableIn = (text: string): string | undefined => /^\$\{(?:env:)?(\w+)\}$/.exec(text)?.[1];

type Syntax = Pick<ServerPlace, 'variable' | 'variableWithDefault'>;

const STARTER_SYNTAX: Syntax = { variable: '{var:NAME}', variableWithDefault: '{var:NAME:DEFAULT}' };

const canSpell = (texts: string[], { variable, variableWithDefault }: Syntax): boolean =>
  variablesIn(texts).every(
    ({ name, usual }) => !IS_FOLDER.test(name) && (usual === undefined ? variable : variableWithDefault),
  );

const spelledIn =
  ({ variable = '', variableWithDefault = '' }: Syntax) =>
  (text: string): string =>
    text.replace(VARIABLE, (_, name: string, usual?: string) =>
      (usual === undefined ? variable : variableWithDefault).replace(/NAME|DEFAULT/g, (part) =>
        part === 'NAME' ? name : (usual ?? ''),
      ),
    );

/**
 * Code that finds the server's start script from any folder of the project. It avoids `$`, which several tools would
 * expand.
 */
function finderFor(scope: Scope): string {
  const path = `${bmadFolderOf(scope)}/${STARTER}`;
  if (scope === 'user') return `require(os.homedir()+'/${path}')`;
  return `let d=process.cwd(),f='/${path}';while(!fs.existsSync(d+f)&&d!=path.dirname(d))d=path.dirname(d);require(d+f)`;
}

/** A local server that only names a module's file or folder by a relative path means to run in that module's folder. */
export function withFolder({ code }: Server, local: LocalServer, installed: FileMap): LocalServer {
  // A bare word such as `src` is no sign of a folder, and `.` is the project.
  const isOwn = (word: string, path = resolvePath(code, word) ?? code): boolean =>
    installed.has(path) ||
    (word.includes('/') && path !== code && [...installed.keys()].some((each) => isInside(each, path)));
  const namesOwnFile = [local.command, ...local.args].some((word) => isOwn(word));
  const cwd = local.cwd ?? (namesOwnFile ? '.' : undefined);
  const rooted = (path: string): string => (/^[$/~]/.test(path) ? path : `\${PLUGIN_ROOT}/${path}`);
  return {
    ...local,
    command: local.command.startsWith('./') ? rooted(local.command) : local.command,
    cwd: cwd && rooted(cwd),
  };
}

/**
 * A local server's command for one tool. `passed` lists the environment variables that Codex must forward; it forwards
 * no others.
 */
function localFor(
  server: Server,
  given: LocalServer,
  place: ServerPlace,
  { installed, scope }: Setup,
): LocalServer & { passed: string[] } {
  const { command, args, env: all, cwd } = withFolder(server, given, installed);
  const texts = [command, ...args, cwd ?? ''];
  const passed = unique(
    variablesIn([...texts, ...Object.values(all)]).flatMap(({ name }) => (IS_FOLDER.test(name) ? [] : name)),
  );
  // A variable that is handed on under its own name needs no syntax. If it has a default, the starter supplies that.
  const isHandedOn = ([key, value]: [string, string]): boolean =>
    !canSpell([value], place) && onlyVariableIn(value.replace(/:-[^}]*/, '')) === key;
  const entries = Object.entries(all).filter((entry) => !isHandedOn(entry));
  const defaults = Object.entries(all).filter((entry) => isHandedOn(entry) && !onlyVariableIn(entry[1]));
  const needsStarter =
    cwd !== undefined || defaults.length > 0 || !canSpell([...texts, ...entries.map(([, value]) => value)], place);
  const spell = (text: string): string => spelledIn(canSpell([text], place) ? place : STARTER_SYNTAX)(text);
  const env = Object.fromEntries([
    ...entries.map(([key, value]) => [key, spell(value)]),
    ...defaults.map(([key, value]) => [`FROSTPACK_SET_${key}`, spell(value)]),
  ]);
  const [first = '', ...rest] = [
    ...(needsStarter ? ['node', '-e', finderFor(scope), '--', server.code, cwd ?? '.'] : []),
    command,
    ...args,
  ].map(spell);
  return { command: first, args: rest, env, passed };
}

function codexRemote({ type, url, headers }: RemoteServer): object | undefined {
  const isBearer = (key: string): boolean =>
    /^authorization$/i.test(key) &&
    onlyVariableIn(headers[key]?.replace(/^Bearer /, '') ?? '') !== undefined &&
    !onlyVariableIn(headers[key] ?? '');
  const others = Object.entries(headers).filter(([key]) => !isBearer(key));
  const literal = others.filter(([, value]) => !onlyVariableIn(value));
  const named = others.flatMap(([key, value]) => (onlyVariableIn(value) ? [[key, onlyVariableIn(value)]] : []));
  if (type === 'sse' || !canSpell([url, ...literal.map(([, value]) => value)], {})) return undefined;
  const [bearer] = variablesIn(Object.entries(headers).flatMap(([key, value]) => (isBearer(key) ? value : [])));
  return {
    url,
    bearer_token_env_var: bearer?.name,
    http_headers: unlessEmpty(Object.fromEntries(literal)),
    env_http_headers: unlessEmpty(Object.fromEntries(named)),
  };
}

/** A remote server in a tool's format. Undefined if the format cannot express it. */
function remoteValue(remote: RemoteServer, place: ServerPlace): object | undefined {
  if (place.form === 'codex') return codexRemote(remote);
  if (!canSpell([remote.url, ...Object.values(remote.headers)], place)) return undefined;
  const [url, headers] = [spelledIn(place)(remote.url), unlessEmpty(mapValues(remote.headers, spelledIn(place)))];
  if (place.form === 'claude') return { ...remote, url, headers };
  return { type: { gemini: remote.type, opencode: 'remote', cursor: undefined }[place.form], url, headers };
}

function localValue(
  { command, args, env: variables, passed }: LocalServer & { passed: string[] },
  { form }: ServerPlace,
): object {
  const env = unlessEmpty(variables);
  if (form === 'opencode') return { type: 'local', command: [command, ...args], environment: env };
  return form === 'codex' ? { command, args, env_vars: unlessEmpty(passed), env } : { command, args, env };
}

const TABLES: Record<ServerPlace['form'], string> = {
  claude: 'mcpServers',
  gemini: 'mcpServers',
  cursor: 'mcpServers',
  codex: 'mcp_servers',
  opencode: 'mcp',
};

const nameOfServer = ({ code, name }: Server): string => `${code}:${name}`;

function piecesFor(server: Server, { tool, place, path }: Destination<'servers'>, setup: Setup): Piece[] {
  const { connection, settings } = server;
  const name = nameOfServer(server);
  const local = isLocalServer(connection) ? localFor(server, connection, place, setup) : undefined;
  const value = local ? localValue(local, place) : !isLocalServer(connection) && remoteValue(connection, place);
  if (!value || JSON.stringify(connection).includes('{user_config.'))
    return [{ tool, what: 'take the variables or the transport of the servers', name }];
  const entry = { path: fileInUse(path, setup), at: [TABLES[place.form], serverKey(server, setup)], value };
  if (place.form === (server.writtenFor ?? 'claude')) return [{ ...entry, value: { ...value, ...settings } }];
  const lost = Object.keys(settings).map((key) => ({
    tool,
    what: "take the servers' settings",
    name: `${key} of ${name}`,
  }));
  return [entry, ...lost];
}

const starterPiece = (): Piece => ({
  path: `${BMAD}/${STARTER}`,
  file: textFile(renderStarter({})),
  from: 'The starter of servers',
});

export function serverPieces(setup: Setup): Piece[] {
  const { servers, tools, scope } = setup;
  const names = servers.map(nameOfServer);
  // Only Copilot reads its own file, and only while there is no `.mcp.json`.
  const unserved = tools.filter(
    ({ servers: place, alsoReads }) =>
      scope === 'project' &&
      !alsoReads &&
      place?.form === 'claude' &&
      fileInUse(place.project, setup) !== place.project,
  );
  return [
    ...(servers.some(({ connection }) => isLocalServer(connection)) ? [starterPiece()] : []),
    ...destinationsOf(setup, 'servers').flatMap((destination) =>
      servers.flatMap((server) => piecesFor(server, destination, setup)),
    ),
    ...unserved.flatMap((tool) =>
      names.map((name) => ({
        tool,
        what: 'read .github/mcp.json, which a new .mcp.json would hide from Copilot. Move it to .mcp.json to get',
        name,
      })),
    ),
    ...lackingKind(setup, 'servers', 'take the MCP servers', names),
  ];
}

export function serverRenames(setup: Setup): Diagnostic[] {
  const renamed = setup.servers
    .filter((server) => serverKey(server, setup) !== server.name)
    .map((server) => `MCP server ${server.name} of ${server.code} → ${serverKey(server, setup)}`);
  const message = `Renamed, because the name was taken or does not suit every tool: ${renamed.join(', ')}.`;
  return renamed.length > 0
    ? [problem('RENAMED', message, { hint: 'Use the new name in your own permissions and prompts.' })]
    : [];
}
