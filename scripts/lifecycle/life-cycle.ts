import { loadConfiguration } from '../../server/terraform/configuration.ts'
import { blocksOf } from '../../server/terraform/hcl/native.ts'
import { expectCleanImport, type ImportOptions } from './clean-import.ts'
import type { Stack, Variables } from './stack.ts'

export interface Steps {
  emptyPlan?: boolean
  import?: boolean | ImportOptions
  /** The variables of the second apply. By default `revision = 2`, if the configuration declares that variable. */
  update?: boolean | Variables
  destroy?: boolean
  /** Runs after the first apply, for assertions on the emulator or on outputs. */
  afterApply?: (stack: Stack) => unknown
  afterUpdate?: (stack: Stack) => unknown
}

function updateVariables(stack: Stack, update: Steps['update']): Variables | undefined {
  if (typeof update === 'object') return update
  const declared = blocksOf(loadConfiguration(stack.folder).root, 'variable').some(
    ({ labels }) => labels[0] === 'revision',
  )
  return (update ?? declared) ? { revision: 2 } : undefined
}

/** Apply, empty plan, import, update, destroy. Tells `passed` of each step, and throws at the first that fails. */
export async function runLifeCycle(stack: Stack, steps: Steps, passed: (step: string) => void): Promise<void> {
  const created = await stack.apply()
  passed(`apply (${created.stdout.match(/\d+ added/)?.[0]})`)
  await steps.afterApply?.(stack)
  if (steps.emptyPlan !== false) {
    await stack.expectEmptyPlan()
    passed('empty plan')
  }
  if (steps.import !== false) {
    await expectCleanImport(stack, steps.import === true ? {} : steps.import)
    passed('import with no difference')
  }
  const update = updateVariables(stack, steps.update)
  if (update) {
    const { stdout } = await stack.mustRun('update', ['apply', '-auto-approve', '-refresh=false'], update)
    const summary = stdout.match(/\d+ added, \d+ changed, \d+ destroyed/)?.[0]
    if (summary === '0 added, 0 changed, 0 destroyed')
      throw stack.failure('update', `${JSON.stringify(update)} changes nothing.`)
    await stack.expectEmptyPlan(update, 'empty plan after the update')
    passed(`update (${summary}), then an empty plan`)
    await steps.afterUpdate?.(stack)
  }
  if (steps.destroy !== false) {
    await stack.destroy(update)
    passed('destroy, with nothing left over')
  }
}
