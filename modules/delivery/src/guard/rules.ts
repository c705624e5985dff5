import { countBy, listed, sum, when } from '../base/data.ts';
import type { ChangedCoverage } from '../measure/changed-coverage.ts';
import { hasContent, hidesFromCoverage, skipsTest, startsTest } from '../measure/code-lines.ts';
import { filesLosingTests } from '../measure/deleted-tests.ts';
import type { Edit } from '../measure/edits.ts';
import { brokeOff, describeFailures, type TestRun, whyRed } from '../measure/tests.ts';
import type { Trial } from '../measure/trial.ts';
import { OVERRIDE } from '../policy/load.ts';
import type { CodeFacts, Facts } from './facts.ts';
import type { Violation } from './verdict.ts';

export const pathsOf = (files: readonly { path: string }[]): string[] => files.map(({ path }) => path);

const startsLiveTest = (line: string): boolean => startsTest(line) && !skipsTest(line);

/** By how much an edit raises the number of lines of one kind. */
const gain = ({ added, removed }: Edit, isOfKind: (line: string) => boolean): number =>
  added.filter(({ text }) => isOfKind(text)).length - removed.filter(isOfKind).length;

export const testsAdded = (edits: readonly Edit[]): number => sum(edits.map((edit) => gain(edit, startsLiveTest)));

/** Such as `src/a.js:3-5,9`. */
export function uncoveredPlaces({ uncovered }: ChangedCoverage): string[] {
  return Object.entries(uncovered).map(([path, lines]) => {
    const starts = lines.filter((line, at) => lines[at - 1] !== line - 1);
    const ends = lines.filter((line, at) => lines[at + 1] !== line + 1);
    const ranges = starts.map((start, at) => (start === ends[at] ? `${start}` : `${start}-${ends[at]}`));
    return ranges.length > 0 ? `${path}:${ranges.slice(0, 10).join(',')}${ranges.length > 10 ? ',…' : ''}` : path;
  });
}

function globalViolations({ missingFiles, unwritableFolder }: Facts): Violation[] {
  return [
    ...missingFiles.map((path) => ({
      rule: 'prerequisites',
      part: path,
      message: `${path} does not exist.`,
      hint: 'Run the command that writes it first.',
      subjects: [path],
    })),
    ...when(unwritableFolder, {
      rule: 'state_writable',
      message: `${unwritableFolder} cannot be written to.`,
      hint: 'Mend its permissions, or change output_folder.',
    }),
  ];
}

function testViolations({ tests, lacksTestCommand, tree, code }: Facts): Violation[] {
  const rule = 'require_tests';
  if (lacksTestCommand && code?.edits.some(({ kind }) => kind !== 'other')) {
    const hint = `Give the project one, or set tests.command in ${OVERRIDE}.`;
    return [{ rule, part: 'no-command', message: 'No test command was found.', hint, subjects: ['no test command'] }];
  }
  if (!tests || tests.green) return [];
  const names = tests.failures.map(({ location, name }) => `${location}: ${name}`);
  // In TAP, the assertions of one test often share a name.
  const failing = Object.entries(countBy(names)).flatMap(([name, count]) =>
    Array.from({ length: count }, (_, at) => (at === 0 ? name : `${name} (${at + 1})`)),
  );
  // Unless the failing tests explain the result, a waiver cannot tell an old failure from a new one.
  const subjects = failing.length > 0 && tests.log === undefined ? failing : [`the tree ${tree}`];
  return [{ rule, part: 'red-suite', message: whyRed(tests), hint: 'Get the tests to pass.', subjects }];
}

function safetyViolations({ diff, editingWorkflows }: CodeFacts): Violation[] {
  return [
    ...when(!diff, {
      rule: 'rollback',
      message: 'Without a git repository the change can be neither measured nor undone.',
      hint: 'Run "git init" and commit what is there.',
    }),
    ...when(diff?.unmerged.length, {
      rule: 'rollback',
      message: `A merge is unresolved in ${listed(diff?.unmerged ?? [])}.`,
      hint: 'Finish or abort the merge.',
      subjects: diff?.unmerged,
    }),
    ...when(editingWorkflows.length > 1, {
      rule: 'no_conflict',
      message: `${editingWorkflows.join(' and ')} are editing the same working tree.`,
      hint: 'Stop all but one with "state fail ID --error TEXT"; they can be resumed later.',
      subjects: editingWorkflows,
    }),
  ];
}

function sizeViolations({ diff, limits }: CodeFacts): Violation[] {
  if (!diff) return [];
  const subjects = pathsOf(diff.files.filter(({ kind }) => kind === 'source'));
  const atMost = (rule: 'max_files' | 'max_diff_lines', actual: number, unit: string): Violation[] =>
    when(actual > limits[rule], {
      rule,
      message: `${actual} source ${unit} changed; the limit is ${limits[rule]}.`,
      hint: 'Split the change.',
      limit: limits[rule],
      actual,
      subjects,
      extent: unit === 'lines' ? actual : undefined,
    });
  return [...atMost('max_files', diff.source_files, 'files'), ...atMost('max_diff_lines', diff.source_lines, 'lines')];
}

/** A comment in a test file is no test. Rust keeps its tests among the source. */
export const addsTest = ({ kind, added }: Edit): boolean =>
  added.some(({ text }) => (kind === 'test' ? hasContent(text) : kind === 'source' && startsTest(text)));

/** The ways to switch a test off that show in the diff. */
function weakeningViolations(edits: readonly Edit[]): Violation[] {
  const skipping = pathsOf(edits.filter((edit) => edit.kind === 'test' && gain(edit, skipsTest) > 0));
  const losing = filesLosingTests(edits);
  return [
    ...when(skipping.length, {
      rule: 'require_tests',
      part: 'skipped-test',
      message: `The change skips a test in ${listed(skipping)}.`,
      hint: 'A skipped test proves nothing: let it run.',
      subjects: skipping,
    }),
    ...when(losing.length, {
      rule: 'require_tests',
      part: 'deleted-test',
      message: `The change deletes a test or an assertion in ${listed(losing)}, and puts nothing in its place.`,
      hint: 'Put it back, or change it to what is now right.',
      subjects: losing.map((path) => `deletion in ${path}`),
    }),
  ];
}

/** Undefined unless fewer tests run than before the change. */
export function fewerTests({ tests, trial }: Facts): { message: string; extent: number } | undefined {
  const [before, now] = [trial?.oldTestCount ?? 0, (tests?.passed ?? 0) + (tests?.failed ?? 0)];
  if (!tests || brokeOff(tests) || now >= before) return undefined;
  return { message: `${before} tests ran before the change, and ${now} run now.`, extent: before - now };
}

/** A skip or a deletion that the user has accepted lowers the count too, and is not put to them again. */
function countViolations(facts: Facts, { edits }: CodeFacts): Violation[] {
  const fewer = fewerTests(facts);
  if (!fewer || weakeningViolations(edits).length > 0) return [];
  const hint = 'Look for a narrower test command, an early return or a deleted test, and let them all run.';
  return [{ rule: 'require_tests', part: 'fewer-tests', ...fewer, hint, subjects: ['the number of tests'] }];
}

function hiddenLines(edits: readonly Edit[]): Violation[] {
  const hiding = pathsOf(edits.filter((edit) => edit.executable.length > 0 && gain(edit, hidesFromCoverage) > 0));
  return when(hiding.length, {
    rule: 'min_coverage',
    part: 'ignored-lines',
    message: `A new comment takes lines of ${listed(hiding)} out of the coverage report.`,
    hint: 'Remove the comment, and test those lines.',
    subjects: hiding.map((path) => `ignored lines in ${path}`),
  });
}

function changeViolations({ edits, limits, coverage, breaches }: CodeFacts): Violation[] {
  const behaviour = pathsOf(edits.filter(({ hasBehaviour }) => hasBehaviour));
  const untested = when(limits.require_tests && behaviour.length > 0 && !edits.some(addsTest), {
    rule: 'require_tests',
    part: 'no-new-test',
    message: 'Source files changed, but no test was added or extended.',
    hint: 'Write a test that fails without the change.',
    subjects: behaviour,
  });
  const places = breaches.map(({ file, line, message }) => `${file}${line ? `:${line}` : ''}: ${message}`);
  const forbidden = when(breaches.length, {
    rule: 'patterns',
    message: listed(places),
    hint: 'Mend these places.',
    subjects: breaches.map(({ rule, file }) => `${rule} in ${file}`),
  });
  return [
    ...untested,
    ...weakeningViolations(edits),
    ...(coverage && limits.min_coverage > 0 ? hiddenLines(edits) : []),
    ...(coverage ? coverageViolations(coverage, limits.min_coverage) : []),
    ...forbidden,
  ];
}

function coverageViolations(coverage: ChangedCoverage, limit: number): Violation[] {
  const { percent, covered, total, uncovered } = coverage;
  if (percent === null || percent >= limit) return [];
  return [
    {
      rule: 'min_coverage',
      message: `Tests run ${covered} of the ${total} changed lines (${percent}%); the minimum is ${limit}%.`,
      hint: `Test ${listed(uncoveredPlaces(coverage))}.`,
      limit,
      actual: percent,
      subjects: Object.keys(uncovered),
      extent: total - covered,
    },
  ];
}

function whyCopyFails(run: TestRun | undefined): string {
  const cause = run ? [whyRed(run), ...describeFailures(run)].join('\n') : 'They timed out.';
  return `The change cannot be proven, as the tests do not pass in a scratch copy of the project. ${cause}`;
}

export const whyUnproven = (reason: string): string => `Not checked that a test fails without the change: ${reason}.`;

function trialViolations({ proof, regressions }: Trial, { edits }: CodeFacts): Violation[] {
  const paths = pathsOf(edits);
  // The outcome is a subject too, so that a waiver of one outcome covers no other.
  const subjects = [...paths, `outcome ${proof?.outcome}`];
  return [
    ...when(proof?.outcome === 'no-change', {
      rule: 'proof',
      message: 'No source file has changed, only tests.',
      hint: 'Mend the cause. If there is nothing to mend, finish with --status aborted.',
      subjects,
    }),
    ...when(proof?.outcome === 'passes-without', {
      rule: 'proof',
      message: 'The tests also pass without the change: they were run on the old code, in a scratch copy.',
      hint: 'Write a test that fails on the old code and passes on the new.',
      subjects,
    }),
    ...when(proof?.outcome === 'reads-source', {
      rule: 'proof',
      message: 'The tests only read the source text: they also pass on the old code with the new lines as comments.',
      hint: 'Write a test that runs the code, and checks what it does.',
      subjects,
    }),
    ...(proof?.outcome === 'copy-fails'
      ? [
          {
            rule: 'proof',
            message: whyCopyFails(proof.run),
            hint: 'The copy lacks the folders that git ignores, apart from dependencies. Have the test command make what it needs.',
            subjects,
          },
        ]
      : []),
    ...regressions.map(({ script, log }) => ({
      rule: 'checks',
      part: script,
      message: `The package's ${script} script passed before the change, and now fails.\n${log}`,
      hint: 'Mend what it reports.',
      subjects: paths.map((path) => `${script} of ${path}`),
    })),
  ];
}

export function violationsIn(facts: Facts): Violation[] {
  const { code, trial, isBeforeWork } = facts;
  return [
    ...globalViolations(facts),
    ...testViolations(facts),
    ...(code ? safetyViolations(code) : []),
    ...(code && !isBeforeWork ? [...sizeViolations(code), ...changeViolations(code)] : []),
    ...(code && trial ? [...trialViolations(trial, code), ...countViolations(facts, code)] : []),
  ];
}
