// The whole suite, run once for each state of the working tree.
import { rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import * as v from 'valibot';
import { modifiedAt, privateFolder, readOptional, replaceFile } from '../base/disk.ts';
import { keepFormattersOut } from '../base/formatters.ts';
import { type Project, workPath } from '../base/project.ts';
import type { Policy } from '../policy/schema.ts';
import { isByProduct } from './files.ts';
import { fingerprint, ignoredStamp } from './fingerprint.ts';
import { findTestCommand, type TestCommand } from './test-command.ts';
import { runTests, type TestRequest, type TestRun, testRunSchema } from './tests.ts';

const keptSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    tree: v.string(),
    /** Taken after the run, since tests may write ignored files themselves. */
    ignored: v.string(),
    line: v.string(),
    node: v.string(),
    coverage: v.boolean(),
    /** When the coverage report was written. A run of a few files may have replaced it since. */
    report_time: v.number(),
    run: testRunSchema,
  }),
);

const keptPath = (project: Project): string => workPath(project, 'guard', 'tests.json');

/** One that cannot be read only costs a run. */
function readKept(project: Project): v.InferOutput<typeof keptSchema> | undefined {
  const { success, output } = v.safeParse(keptSchema, readOptional(keptPath(project)));
  return success ? output : undefined;
}

export const treeOf = (project: Project): string | undefined => fingerprint(project.root, isByProduct(project));

/** Installed packages are no part of a change, but the tests depend on them. */
const PACKAGE_FOLDER = /(^|\/)(node_modules|\.venv)\/$/;

function ignoredOf(project: Project): string {
  const isLeftOut = isByProduct(project);
  return ignoredStamp(project.root, (path) => isLeftOut(path) && !PACKAGE_FOLDER.test(path));
}

const reportTime = (project: Project, { coverage_report }: TestRun): number =>
  coverage_report === null ? 0 : modifiedAt(resolve(project.root, coverage_report));

/** The last result, if it is of this very tree. */
export function keptResult(project: Project, request?: TestRequest): TestRun | undefined {
  const kept = readKept(project);
  if (!kept || kept.node !== process.version || kept.report_time !== reportTime(project, kept.run)) return undefined;
  const answers = !request || (kept.line === request.command.line && (kept.coverage || !request.coverage));
  const isCurrent = answers && kept.tree === treeOf(project) && kept.ignored === ignoredOf(project);
  return isCurrent ? { ...kept.run, reused: true } : undefined;
}

/** The last result of this command with coverage, on whatever tree. */
export function lastResult(project: Project, { line }: TestCommand): TestRun | undefined {
  const kept = readKept(project);
  return kept?.line === line && kept.coverage && kept.run.green ? kept.run : undefined;
}

export function runAfresh(project: Project, request: TestRequest): TestRun {
  const path = keptPath(project);
  rmSync(path, { force: true });
  keepFormattersOut(project);
  const tree = treeOf(project);
  const run = runTests(project, request);
  if (tree === undefined) return run;
  const { command, coverage } = request;
  privateFolder(dirname(path));
  const kept = {
    tree,
    ignored: ignoredOf(project),
    line: command.line,
    node: process.version,
    coverage,
    report_time: reportTime(project, run),
    run,
  };
  replaceFile(path, JSON.stringify(kept));
  return run;
}

/** A red result is not reused: its cause may lie outside the tree, in a missing package or a stopped server. */
export function runOrReuse(project: Project, request: TestRequest): TestRun {
  const kept = keptResult(project, request);
  return kept?.green ? kept : runAfresh(project, request);
}

/** Undefined when the project has no test command. */
export function testSuite(project: Project, policy: Policy): TestRun | undefined {
  const command = findTestCommand(project, policy);
  return command && runOrReuse(project, { command, coverage: true, timeoutSeconds: policy.tests.timeout_seconds });
}
