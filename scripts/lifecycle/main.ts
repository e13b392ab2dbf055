// npm run lifecycle -- DIR [--provider VERSION]: takes one configuration through the life cycle of the tests.
import { Command } from 'commander'
import { repeatable, wholeNumber } from '../../server/cli/options.ts'
import { exitOnFailure } from '../../server/system/messages.ts'
import { runLifeCycle } from './life-cycle.ts'
import { Stack, StepFailure } from './stack.ts'
import { commandLimitSeconds } from './waits.ts'

interface Flags {
  provider?: string
  tofu?: true
  timeout: number
  import: boolean
  update: boolean
  destroy: boolean
  ignore: string[]
  skip: string[]
  scenario: string[]
  date?: string
}

async function main(folder: string, flags: Flags): Promise<void> {
  const { provider, timeout: timeoutSeconds, scenario: scenarios } = flags
  const stack = await Stack.open(folder, {
    provider,
    program: flags.tofu && 'tofu',
    timeoutSeconds,
    emulator: { scenarios, date: flags.date },
  })
  const [ignore, skip] = [flags.ignore, flags.skip].map((values) => values.flatMap((value) => value.split(',')))
  const steps = { import: flags.import && { ignore, skip }, update: flags.update && undefined, destroy: flags.destroy }
  try {
    await runLifeCycle(stack, steps, (step) => console.log(`ok  ${step}  [${process.uptime().toFixed(1)} s]`))
  } catch (error) {
    if (!(error instanceof StepFailure)) throw error
    console.log(error.message)
    process.exitCode = 1
  } finally {
    await stack.close()
  }
}

const command = new Command('lifecycle')
  .argument('<dir>')
  .option('--provider <VERSION>', 'the azurerm version')
  .option('--date <YYYY-MM-DD>', 'show Azure as it was on this day')
  .option('--tofu', 'use OpenTofu')
  .option('--timeout <SECONDS>', 'the limit for each Terraform command', wholeNumber(1, 86_400), commandLimitSeconds)
  .option('--no-import')
  .option('--no-update')
  .option('--no-destroy')
repeatable(command, '--ignore <TYPE.ATTRIBUTE,...>', 'attributes that an import cannot know')
repeatable(command, '--skip <TYPE,...>', 'resources that cannot be imported')
repeatable(command, '--scenario <NAME>', 'turn a scenario on')
await command.action(main).parseAsync().catch(exitOnFailure)
