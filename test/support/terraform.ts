// Real Terraform and the real provider against an in-process emulator. Configurations live in test/stacks/NAME.
//
//   t.test('virtual networks', (t) => lifeCycle(t, 'network-core', { import: { ignore: ['shared_key'] } }))
//
//   t.test('a published site cannot be updated', async (t) => {
//     const stack = await terraform(t, 'static-site', { provider: '3.62.1' })
//     await stack.apply()
//     stack.emulator.engine.scenarios.enable('static-site-provider-lock')
//     t.match((await stack.tryApply({ release: 'two' })).output, 'Cannot change the Provider')
//   })
//
// Each Terraform command costs about the same whatever the size of the configuration, so prefer few, large stacks.
// `npm run lifecycle -- test/stacks/NAME` does the same from the command line.

import type { Test } from 'tap'
import { runLifeCycle, type Steps } from '../../scripts/lifecycle/life-cycle.ts'
import { Stack, type StackOptions, StepFailure } from '../../scripts/lifecycle/stack.ts'
import { BEFORE_ALL_RETIREMENTS } from '../../server/arm/calendar.ts'
import { packagePath } from '../../server/package-files.ts'
import { reportApplied } from './applied.ts'
import './time-limit.ts'

/** The name of a folder in test/stacks, or files by name: `{ 'main.tf': '...' }`. */
type Source = string | Record<string, string>

/** An initialised copy of a configuration, closed when the test ends. See `Stack` for what it can do. */
export async function terraform(t: Test, source: Source, options: StackOptions = {}): Promise<Stack> {
  const given = options.emulator ?? {}
  // No test may begin to fail on the day of a retirement.
  const emulator = 'engine' in given ? given : { date: BEFORE_ALL_RETIREMENTS, ...given }
  const files = typeof source === 'string' ? packagePath(`test/stacks/${source}`) : source
  const stack = await Stack.open(files, { ...options, emulator })
  t.teardown(stack.close)
  reportApplied(t, stack.appliedTypes)
  return stack
}

/**
 * Apply; an empty plan; an import of every resource with no difference; an update with `revision = 2`, if the
 * configuration has that variable, and an empty plan; destroy, with nothing left over. `false` leaves a step out.
 */
export async function lifeCycle(t: Test, source: Source, options: StackOptions & Steps = {}): Promise<Stack> {
  const stack = await terraform(t, source, options)
  try {
    await runLifeCycle(stack, options, (step) => t.pass(step))
  } catch (error) {
    if (!(error instanceof StepFailure)) throw error
    t.fail(error.step, { at: null, stack: '', cause: error.message })
  }
  return stack
}
