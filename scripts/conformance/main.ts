// npm run conformance -- PATH_TO_PROVIDER_CLONE: takes the provider's own documentation examples through apply,
// an empty plan and destroy, each on a fresh emulator.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Command } from 'commander'
import { sideBySide } from '../../server/check/slots.ts'
import { secondsSince } from '../../server/check/words.ts'
import { wholeNumber } from '../../server/cli/options.ts'
import { exitOnFailure } from '../../server/system/messages.ts'
import { runLifeCycle } from '../lifecycle/life-cycle.ts'
import { Stack, StepFailure } from '../lifecycle/stack.ts'
import { azurermVersions } from '../toolchain/toolchain.ts'
import { type Example, readExamples, type Selection } from './examples.ts'
import { recordInventory } from './inventory.ts'
import { type ConformanceResult, recordResult } from './results.ts'

interface Flags extends Selection {
  provider: string
  timeout: number
  jobs: number
  record?: true
  save?: string
}

function gist(reason: string): string {
  const changed = reason.match(/^ {2}# \S+ (will|must) be .*/m)?.[0]
  const text = changed ?? reason.slice(Math.max(0, reason.indexOf('Error: '))).split(/\n\n +(with|on) /)[0] ?? ''
  return text
    .replace(/\(Subscription: [^)]*\)|\S*fz-\w+\/stack\//g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, 300)
}

async function lifeOf({ configuration }: Example, flags: Flags, standAside: () => void): Promise<void> {
  if (!configuration) throw new StepFailure('read', 'The page has no example.')
  const { provider, timeout: timeoutSeconds } = flags
  const options = { provider, timeoutSeconds, deadline: Date.now() + timeoutSeconds * 1000, onWaiting: standAside }
  const stack = await Stack.open({ 'main.tf': configuration }, options)
  await runLifeCycle(stack, { import: false, update: false }, () => {}).finally(stack.close)
}

async function tryExample(example: Example, flags: Flags, standAside: () => void): Promise<ConformanceResult> {
  const started = performance.now()
  const failure = await lifeOf(example, flags, standAside).catch((error: Error) =>
    error instanceof StepFailure ? error : new StepFailure('set-up', error.message),
  )
  console.log(`${failure ? 'FAIL' : 'ok  '} ${example.name} [${secondsSince(started)} s]`)
  if (!failure) return { passed: true, provider: flags.provider }
  console.log(failure.message.replace(/\n+/g, '\n').replace(/^/gm, '     '))
  if (flags.save && example.configuration) {
    mkdirSync(join(flags.save, example.name), { recursive: true })
    writeFileSync(join(flags.save, example.name, 'main.tf'), example.configuration)
  }
  return { passed: false, provider: flags.provider, step: failure.step, cause: gist(failure.reason) }
}

async function main(checkout: string, flags: Flags): Promise<void> {
  const examples = readExamples(checkout, flags)
  if (flags.record) recordInventory(checkout)
  const results = await sideBySide(examples, flags.jobs, async (example, standAside) => {
    const result = await tryExample(example, flags, standAside)
    if (flags.record) recordResult(example.name, result)
    return result
  })
  const failed = examples.filter((_, index) => !results[index]?.passed).map(({ name }) => name)
  console.log(`\n${examples.length - failed.length} of ${examples.length} pass.`)
  if (failed.length > 0) console.log(`To try the others again: --only ${failed.join(',')}`)
  process.exitCode = failed.length > 0 ? 1 : 0
}

await new Command('conformance')
  .argument('<provider-checkout>')
  .option('--only <NAME,...>', 'these resources')
  .option('--match <REGEX>', 'the resources whose names match')
  .option('--list <FILE>', 'the resources in a file of lines GROUP<tab>NAME')
  .option('--group <GROUP>', 'with --list: one group')
  .option('--provider <VERSION>', 'the azurerm version', azurermVersions[0])
  .option('--timeout <SECONDS>', 'the limit for each example', wholeNumber(1, 86_400), 480)
  .option('--jobs <N>', 'how many run at once, not counting those asleep in the provider', wholeNumber(1, 64), 1)
  .option('--save <DIR>', 'write each failing example there, for "npm run lifecycle"')
  .option('--record', 'merge the results into scripts/conformance/results.json')
  .action(main)
  .parseAsync()
  .catch(exitOnFailure)
