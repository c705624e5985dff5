// What the user has to be told about a change, although it breaks no rule.

import { listed, when } from '../base/data.ts';
import { brokeOff } from '../measure/tests.ts';
import { OVERRIDE } from '../policy/load.ts';
import type { Escalation } from '../policy/route.ts';
import type { CodeFacts, Facts } from './facts.ts';
import { fewerTests, pathsOf, testsAdded, whyUnproven } from './rules.ts';

/** Coverage that was not measured has not been missed, but nor has it been met: the user is told. */
function coverageEscalations({ edits, limits, coverage }: CodeFacts, obstacle = 'there is no report'): Escalation[] {
  if (limits.min_coverage === 0 || !edits.some(({ hasBehaviour }) => hasBehaviour)) return [];
  if (!coverage) return [{ trigger: 'coverage_unknown', message: `Coverage was not measured: ${obstacle}.` }];
  if (coverage.stale) return [{ trigger: 'coverage_stale', message: `${coverage.report} is older than the change.` }];
  return when(coverage.unmeasured.length, {
    trigger: 'coverage_unknown',
    message: `Coverage was not measured for ${listed(coverage.unmeasured)}.`,
  });
}

/** To remove a test may be right, and it is also a way to turn a suite green. */
function removedTests({ edits }: CodeFacts): Escalation[] {
  const weakened = edits.filter((edit) => edit.kind === 'test' && testsAdded([edit]) < 0);
  return when(weakened.length, {
    trigger: 'tests_weakened',
    message: `Tests were removed or skipped in ${listed(pathsOf(weakened))}.`,
  });
}

/** A change that edits its own yardstick is pointed out to whoever reviews it. */
function changedYardsticks({ edits, isPolicyChanged }: CodeFacts): Escalation[] {
  const manifest = edits.find(({ path }) => path === 'package.json');
  // The line also changes when a script is added after it, by a comma.
  const isReplaced = (line: string): boolean =>
    /^\s*"test"\s*:/.test(line) && !manifest?.added.some(({ text }) => text.includes(line.trim().replace(/,$/, '')));
  const changed = [
    ...when(manifest?.removed.some(isReplaced), "package.json's test script"),
    ...when(isPolicyChanged, OVERRIDE),
  ];
  return when(changed.length, {
    trigger: 'rules_changed',
    message: `Changed along with the code: ${listed(changed)}.`,
  });
}

export function escalationsIn(facts: Facts): Escalation[] {
  const { code, tests, trial, isBeforeWork, missingSkill } = facts;
  const fewer = fewerTests(facts);
  return [
    ...when(missingSkill, { trigger: 'skill_missing', message: `The skill ${missingSkill} is not installed.` }),
    ...(code && !isBeforeWork
      ? [
          ...(brokeOff(tests) ? [] : coverageEscalations(code, tests?.coverage_obstacle)),
          ...removedTests(code),
          ...changedYardsticks(code),
        ]
      : []),
    ...(fewer ? [{ trigger: 'tests_weakened', message: fewer.message }] : []),
    ...(trial?.proof?.outcome === 'unknown'
      ? [{ trigger: 'proof_unknown', message: whyUnproven(trial.proof.reason) }]
      : []),
  ];
}
