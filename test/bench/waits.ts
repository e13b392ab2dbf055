// What the providers' short waits save, and what a sweep costs.
import { join } from 'node:path'
import { toolchain } from '../../scripts/toolchain/toolchain.ts'
import { packagePath } from '../../server/package-files.ts'
import { medians, seconds } from './support/figures.ts'
import { baseEnvironment, execute, fauxzure, newFolder } from './support/processes.ts'
import { bothCommands, projectOf, textOf } from './terraform.ts'

/** The last azurerm before 4.67, from which a variable turns its polling delay off. */
const SLEEPY_VERSION = '4.65.0'

async function placeFor(name: string, azurerm?: string) {
  return { cwd: projectOf(textOf(name)), env: { ...baseEnvironment, ...(await toolchain({ azurerm })).env } }
}

const checking =
  (place, ...flags: string[]) =>
  () =>
    seconds(() => fauxzure(['check', ...flags], place))

async function applyingAndDestroying(name: string, azurerm?: string, ...flags: string[]) {
  const place = await placeFor(name, azurerm)
  await fauxzure(['run', 'terraform', 'init'], place)
  return () => bothCommands((command) => fauxzure(['run', ...flags, 'terraform', ...command], place))
}

/** In a process of its own, with an empty cache, so that the peak of memory is the copy's. */
async function copyCost() {
  const provider = { source: 'hashicorp/azurerm', program: (await toolchain()).providers.azurerm, hashes: [] }
  const script = `import { withShortWaits } from ${JSON.stringify(packagePath('server/cli/short-waits/cache.ts'))}
    const started = performance.now()
    if (!(await withShortWaits(${JSON.stringify(provider)}, console.error))) process.exit(1)
    console.log(JSON.stringify([(performance.now() - started) / 1000, process.resourceUsage().maxRSS / 1024]))`
  const env = { ...baseEnvironment, FAUXZURE_CACHE_DIR: join(newFolder(), 'cache') }
  const args = ['--import=tsx', '--input-type=module', '--eval', script]
  return JSON.parse(await execute(process.execPath, args, { env, cwd: packagePath('') }))
}

export async function* waits() {
  const [took, memory] = await copyCost()
  yield { name: 'Making the copy of azurerm, with its checksum', unit: 's', value: took, atMost: 3 }
  yield { name: 'The same, peak memory', unit: 'MB', value: memory, atMost: 600 }

  const [app, stack, older] = [
    await placeFor('waits'),
    await placeFor('stack'),
    await placeFor('stack', SLEEPY_VERSION),
  ]
  const [appCheck, stackCheck, olderCheck] = await medians(5, ...[app, stack, older].map((place) => checking(place)))
  const [appRun, stackRun, olderRun] = await medians(
    5,
    await applyingAndDestroying('waits'),
    await applyingAndDestroying('stack'),
    await applyingAndDestroying('stack', SLEEPY_VERSION),
  )
  const unit = 's'
  yield {
    name: '`check` of a web app with a vault and roles',
    unit,
    value: appCheck,
    baseline: stackCheck,
    against: '8 resources',
    atMost: 2,
  }
  const beside = { unit, against: '4.74.0', atMost: 1.3 }
  yield {
    name: `\`check\` of 8 resources, azurerm ${SLEEPY_VERSION}`,
    value: olderCheck,
    baseline: stackCheck,
    ...beside,
  }
  yield { name: `Apply and destroy them, azurerm ${SLEEPY_VERSION}`, value: olderRun, baseline: stackRun, ...beside }

  // Both sleep nearly all of the time, so they can run side by side.
  const sleepers = [checking(app, '--real-waits'), await applyingAndDestroying('waits', undefined, '--real-waits')]
  const [realCheck, realRun] = await Promise.all(sleepers.map((work) => work()))
  const gain = { unit, against: 'short waits', atLeast: 25 }
  yield { name: '`check` of the web app, with `--real-waits`', value: realCheck, baseline: appCheck, ...gain }
  yield { name: 'Apply and destroy it, with `--real-waits`', value: realRun, baseline: appRun, ...gain }
}

export async function* sweep() {
  const stack = await placeFor('stack')
  const [plain, swept] = await medians(3, checking(stack), checking(stack, '--sweep'))
  // Version 0.1.0 took 13 times as long as its plain check.
  yield {
    name: '`check --sweep` of 8 resources, 14 rows',
    unit: 's',
    value: swept,
    baseline: plain,
    against: '`check`',
    atMost: 6.5,
  }
}
