// Apply and destroy through `fauxzure run`, against bare Terraform with a server that only echoes.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { azurermVersions, toolchain } from '../../scripts/toolchain/toolchain.ts'
import { clientEnvironment } from '../../server/edge/client-environment.ts'
import { applyChanges } from '../../server/edge/environment-changes.ts'
import { packagePath } from '../../server/package-files.ts'
import { goRuntimeVariables } from '../../server/terraform/go-runtime.ts'
import { startEcho } from './baselines/echo.ts'
import { type Figure, medians, seconds } from './support/figures.ts'
import { baseEnvironment, execute, fauxzure, newFolder } from './support/processes.ts'

const COMMANDS = ['apply -auto-approve', 'destroy -auto-approve']
/** A configuration of the tests, for any version of azurerm. */
export const textOf = (name: string) =>
  readFileSync(packagePath(`test/stacks/${name}/main.tf`), 'utf8').replace(/(, |^ *)version += "[^"]*"/m, '')

/** A group and 333 each of networks, subnets and public addresses. */
const THOUSAND = `
provider "azurerm" {
  features {}
}
resource "azurerm_resource_group" "g" {
  name     = "g"
  location = "westeurope"
}
resource "azurerm_virtual_network" "v" {
  count               = 333
  name                = "v\${count.index}"
  location            = azurerm_resource_group.g.location
  resource_group_name = azurerm_resource_group.g.name
  address_space       = ["10.0.0.0/16"]
}
resource "azurerm_subnet" "s" {
  count                = 333
  name                 = "s\${count.index}"
  resource_group_name  = azurerm_resource_group.g.name
  virtual_network_name = "v\${count.index}"
  address_prefixes     = ["10.0.0.0/24"]
  depends_on           = [azurerm_virtual_network.v]
}
resource "azurerm_public_ip" "p" {
  count               = 333
  name                = "p\${count.index}"
  location            = azurerm_resource_group.g.location
  resource_group_name = azurerm_resource_group.g.name
  allocation_method   = "Static"
  sku                 = "Standard"
}
`

export function projectOf(text = textOf('stack')) {
  const folder = newFolder()
  writeFileSync(join(folder, 'main.tf'), text)
  return folder
}

export const bothCommands = (run: (command: string[]) => Promise<unknown>) =>
  seconds(async () => {
    for (const command of COMMANDS) await run(command.split(' '))
  })

async function compare(name: string, text: string, azurerm: string, rounds: number) {
  const isDetailed = azurerm === azurermVersions[0]
  const tools = await toolchain({ azurerm })
  const echo = await startEcho()
  try {
    const env = { ...baseEnvironment, ...tools.env }
    const ours = { cwd: projectOf(text), env }
    const bare = { cwd: projectOf(text), env: applyChanges(env, await clientEnvironment({ url: echo.url, base: env })) }
    await Promise.all([fauxzure(['run', 'terraform', 'init'], ours), execute('terraform', ['init'], bare)])
    const throughRun = (command: string[]) => fauxzure(['run', 'terraform', ...command], ours)
    const alone = (variables) => (command: string[]) =>
      execute('terraform', command, { ...bare, env: { ...bare.env, ...variables } })
    const contenders = [throughRun, alone(goRuntimeVariables(env)), ...(isDetailed ? [alone({})] : [])]
    const [value, tuned, untuned] = await medians(rounds, ...contenders.map((run) => () => bothCommands(run)))
    const clock = { unit: 's', value }
    const figures: Figure[] = [
      { name: `${name}, azurerm ${azurerm}`, ...clock, baseline: tuned, against: 'echo', atMost: 1.3 },
    ]
    if (!isDetailed) return figures
    return [...figures, { name: 'The same run', ...clock, baseline: untuned, against: "echo, with Go's default GOGC" }]
  } finally {
    await echo.close()
  }
}

export async function* stack() {
  for (const version of azurermVersions) {
    yield* await compare('Apply and destroy 8 resources', textOf('stack'), version, 5)
  }
}

export async function* thousand(versions: readonly string[] = azurermVersions.slice(0, 1), rounds = 3) {
  for (const version of versions) yield* await compare('Apply and destroy 1,000 resources', THOUSAND, version, rounds)
}

export const thousandOnOlder = () => thousand(azurermVersions.slice(1), 1)
