import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Configuration, loadConfiguration } from '../../server/terraform/configuration.ts'
import { azurerm, providerSources, providerUses } from '../../server/terraform/providers.ts'
import { guardProviders, guardSideEffects } from '../../server/wrapper/guards.ts'
import { backendOverride, overrideFileName } from '../../server/wrapper/overrides.ts'
import { azurermVersions, type Toolchain, type ToolchainRequest, toolchain } from '../toolchain/toolchain.ts'

/** A folder, or the content of each file by its name. */
export type Source = string | Record<string, string>

export interface ToolOptions {
  /** The azurerm version. By default the one that the configuration pins exactly, or else the newest. */
  provider?: string | undefined
  program?: ToolchainRequest['program']
}

function copySource(source: Source, folder: string): void {
  mkdirSync(folder)
  const filter = (path: string): boolean => !/\.(terraform|fauxzure|tfstate)[^\\/]*$/.test(path)
  if (typeof source === 'string') cpSync(source, folder, { recursive: true, dereference: true, filter })
  else for (const [name, text] of Object.entries(source)) writeFileSync(join(folder, name), text)
}

function pinnedVersion(configuration: Configuration): string | undefined {
  const constraint = providerUses(configuration).find(({ source }) => source === azurerm)?.constraint
  return constraint?.match(/^=? ?(\d+\.\d+\.\d+)$/)?.[1]
}

/** Makes a guarded copy of a configuration, with a local backend and one azurerm version, and gets its tools. */
export async function prepareFolder(
  folder: string,
  source: Source,
  { provider, program }: ToolOptions,
): Promise<{ configuration: Configuration; tools: Toolchain }> {
  copySource(source, folder)
  const configuration = loadConfiguration(folder)
  const nothingAllowed = { allowedProviders: [], allowProvisioners: false }
  guardProviders(configuration, nothingAllowed)
  guardSideEffects(configuration, nothingAllowed)

  const version = provider ?? pinnedVersion(configuration) ?? azurermVersions[0]
  const pin = `terraform {\n  required_providers {\n    azurerm = { source = "${azurerm}", version = "${version}" }\n  }\n}\n`
  writeFileSync(join(folder, overrideFileName(configuration.root)), backendOverride + pin)
  const providers = providerSources(configuration)
    .filter((name) => name !== azurerm)
    .map((name) => name.replace('hashicorp/', ''))
  return { configuration, tools: await toolchain({ program, azurerm: version, providers }) }
}
