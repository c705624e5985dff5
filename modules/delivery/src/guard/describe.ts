// What the guard found, in words: for the model that called it, and for the reader of a pull request.
import { listed } from '../base/data.ts';
import type { Problem } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { quote, scriptCall } from '../base/shell.ts';
import { describeFailures, type TestRun, whyRed } from '../measure/tests.ts';
import { escalationsIn } from './escalations.ts';
import type { Facts } from './facts.ts';
import type { Guarded } from './guard.ts';
import { uncoveredPlaces, whyUnproven } from './rules.ts';
import { violationName, type Waiver } from './verdict.ts';

/** Stands for the user's reason in a printed call. */
export const REASON_BLANK = 'THEIR WORDS';

function describeTests(tests: TestRun): string {
  const { command, green, passed, skipped } = tests;
  if (!green) return `Tests (${command}): ${whyRed(tests)}`;
  const counts = passed === 0 ? 'passed' : `${passed} passed${skipped > 0 ? `, ${skipped} skipped` : ''}`;
  return `Tests (${command}): ${counts}.`;
}

/** What the trial showed, unless that is a violation. */
export function describeProof({ trial }: Facts): string | undefined {
  const proof = trial?.proof;
  if (proof?.outcome === 'unknown') return whyUnproven(proof.reason);
  if (proof?.outcome !== 'fails-without') return undefined;
  return `Without the change, ${proof.tests.length > 0 ? `these fail: ${listed(proof.tests, 3)}` : 'the tests fail'}.`;
}

export function describeFacts(facts: Facts): string[] {
  const { tests, lacksTestCommand, code: { diff, coverage } = {} } = facts;
  const lines = [];
  if (diff) {
    const source = `${diff.source_files} of them source, with ${diff.source_lines} lines`;
    lines.push(`Files changed since ${diff.base.slice(0, 7)}: ${diff.file_count}, ${source}.`);
  }
  if (tests) lines.push(describeTests(tests));
  if (lacksTestCommand) lines.push('Tests: not run, as no test command was found.');
  if (coverage && coverage.percent !== null) {
    const gaps = uncoveredPlaces(coverage);
    lines.push(
      `Coverage of the changed lines: ${coverage.percent}%.${gaps.length > 0 ? ` Not run: ${listed(gaps)}.` : ''}`,
    );
  }
  if (coverage?.percent === null && !coverage.stale && coverage.unmeasured.length === 0) {
    lines.push('Coverage of the changed lines: no figure, as the report counts no statement on any of them.');
  }
  const proof = describeProof(facts);
  // A proof that could not be tried is an escalation too.
  return [...new Set([...lines, ...(proof ? [proof] : []), ...escalationsIn(facts).map(({ message }) => message)])];
}

export const describeWaiver = ({ rule, message, reason }: Waiver): string =>
  `Waived ${rule}: ${message} The user's reason: ${reason}`;

/** Each violation with both ways out of it. */
export function problemsOf(project: Project, { facts: { tests }, verdict }: Guarded): Problem[] {
  return verdict.violations.map((violation) => {
    const { rule, message, hint } = violation;
    const isRedSuite = tests && !tests.green && message === whyRed(tests);
    const waive = scriptCall(project, `waive ${quote(violationName(violation))} --reason "${REASON_BLANK}"`);
    return {
      code: 'GUARDRAIL',
      message: [message, ...(isRedSuite ? describeFailures(tests) : [])].join('\n'),
      hint:
        rule === 'state_writable'
          ? hint
          : `${hint} Or stop and ask the user, under #yolo too. If they accept it: ${waive}`,
    };
  });
}
