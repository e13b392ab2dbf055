// What the providers' short waits save, and what a sweep costs.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { toolchain } from '../../scripts/toolchain/toolchain.ts'
import { packagePath } from '../../server/package-files.ts'
import { medians, seconds } from './support/figures.ts'
import { baseEnvironment, CLI, execute, fauxzure, newFolder } from './support/processes.ts'
import { bothCommands, projectOf, textOf } from './terraform.ts'

const RELEASE = '2461744'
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
  const script = `import { withShortWaits } from ${JSON.stringify(packagePath('server/terraform/short-waits/cache.ts'))}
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

/** The command of an earlier commit, built with today's libraries. */
async function buildOf(commit: string) {
  const cwd = newFolder()
  await execute('sh', ['-c', 'git -C "$0" archive "$1" | tar -x', packagePath(''), commit], { cwd })
  cpSync(packagePath('node_modules'), join(cwd, 'node_modules'), { recursive: true, verbatimSymlinks: true })
  await execute('npm', ['run', 'build'], { cwd })
  return join(cwd, 'dist/cli.cjs')
}

export async function* sweep() {
  const stack = await placeFor('stack')
  const tables = new Set()
  const sweeping = (cli: string) => () =>
    seconds(async () =>
      tables.add((await execute(process.execPath, [cli, 'check', '--sweep'], stack)).match(/^Sweep\n.*?\n\n/ms)[0]),
    )
  const [value, baseline] = await medians(3, sweeping(CLI), sweeping(await buildOf(RELEASE)))
  if (tables.size > 1) throw new Error(`The tables differ:\n${[...tables].join('')}`)
  yield { name: '`check --sweep` of 8 resources', unit: 's', value, baseline, against: 'the last release', atMost: 0.5 }
}
