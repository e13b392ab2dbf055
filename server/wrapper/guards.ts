import { UserError } from '../common/user-error.ts'
import { isInside } from '../system/files.ts'
import { type Configuration, declarations, placeOf } from '../terraform/configuration.ts'
import { type Block, blocksOf } from '../terraform/hcl/native.ts'
import { builtIn, providerUses } from '../terraform/providers.ts'
import { temporaryFolders, writtenPaths } from './written-files.ts'

export interface Allowances {
  /** Short names such as "aws", or sources such as "integrations/github". */
  allowedProviders: readonly string[]
  allowProvisioners: boolean
}

/** These talk only to Azure, through the proxy, or to nothing at all. */
const harmless = new Set([
  ...'azurerm azuread random tls time null local archive cloudinit http'.split(' ').map((name) => `hashicorp/${name}`),
  'azure/azapi',
  builtIn,
])

function refuse(block: Block, reason: string): never {
  throw new UserError(`${placeOf(block)}: ${reason}`)
}

function providerOf({ labels: [type = ''] }: Block): string {
  return type.replace(/_.*/, '')
}

export function isAllowed(source: string, { allowedProviders }: Allowances): boolean {
  const full = [`registry.terraform.io/${source}`, `registry.opentofu.org/${source}`]
  return allowedProviders.some((name) => [source, source.split('/').at(-1), ...full].includes(name.toLowerCase()))
}

/** Whether the user has let the provider of this block write wherever it likes. */
export function mayWriteAnywhere(block: Block, allowances: Allowances): boolean {
  return isAllowed(`hashicorp/${providerOf(block)}`, allowances)
}

function guardWrites(configuration: Configuration, blockType: 'resource' | 'data', allowances: Allowances): void {
  for (const { block, path, isOutside } of writtenPaths(configuration)) {
    if (block.type !== blockType || !isOutside || mayWriteAnywhere(block, allowances)) continue
    if (temporaryFolders().some((folder) => isInside(folder, path))) continue
    refuse(
      block,
      `${block.labels.join('.')} would write to ${path}. Pass --allow-provider ${providerOf(block)} to let it.`,
    )
  }
}

/** Stops a configuration whose providers could change something real. Providers act as early as `plan`. */
export function guardProviders(configuration: Configuration, allowances: Allowances): void {
  for (const { source, block } of providerUses(configuration)) {
    if (harmless.has(source) || isAllowed(source, allowances)) continue
    const advice = `Pass --allow-provider ${source.split('/').at(-1)} to run it all the same.`
    refuse(block, `the provider ${source} is not emulated and could change something real. ${advice}`)
  }
  // This part of the local provider runs a command as a provisioner does, and as a data source it does so in a plan.
  const actions = configuration.modules.flatMap((module) => declarations(module, 'action', 'data', 'ephemeral'))
  const command = actions.find(({ labels }) => labels[0] === 'local_command')
  if (command && !allowances.allowProvisioners) {
    refuse(command, 'local_command would run for real. Pass --allow-provisioners to run it all the same.')
  }
  guardWrites(configuration, 'data', allowances)
}

/** Stops a configuration that would run a command, or write a file outside the mirror, when it is applied. */
export function guardSideEffects(configuration: Configuration, allowances: Allowances): void {
  const owners = configuration.modules.flatMap((module) => declarations(module, 'resource', 'removed'))
  const [provisioner] = owners.flatMap((block) => blocksOf(block, 'provisioner'))
  if (provisioner && !allowances.allowProvisioners) {
    const advice = 'Pass --allow-provisioners to run it all the same.'
    refuse(provisioner, `the ${provisioner.labels[0]} provisioner would run for real. ${advice}`)
  }
  guardWrites(configuration, 'resource', allowances)
}

/** Stops the ways of keeping state that an override file cannot replace. No flag lifts this. */
export function guardState({ modules }: Configuration): void {
  const parents = modules.flatMap((module) => blocksOf(module, 'terraform', 'run'))
  const [block] = parents.flatMap((parent) => blocksOf(parent, parent.type === 'run' ? 'backend' : 'state_store'))
  if (block) refuse(block, `this ${block.type} block cannot be kept away from the real state.`)
}
