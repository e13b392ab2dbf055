import { readdirSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { isFolder, readText } from '../../system/files.ts'
import { blocksOf, literal, parseHcl } from '../hcl/native.ts'
import { normaliseSource } from '../providers.ts'

export const lockFileName = '.terraform.lock.hcl'

export interface LockedProvider {
  /** With the registry's host. */
  address: string
  /** Without a public registry's host, as in hashicorp/azurerm. */
  source: string
  version: string
  /** The checksums of unpacked packages, one for each platform. */
  hashes: string[]
}

export interface InstalledProvider extends LockedProvider {
  program: string
}

export function lockedProviders(lockFile: string): LockedProvider[] {
  const blocks = blocksOf(parseHcl(readText(lockFile) ?? '', lockFile), 'provider')
  return blocks.map(({ labels: [address = ''], attributes }) => ({
    address,
    source: normaliseSource(address),
    version: literal(attributes.get('version')) ?? '',
    hashes: attributes.get('hashes')?.match(/h1:[^"]+/g) ?? [],
  }))
}

/** The program that `init` put in a data folder for a provider. */
function installedProgram(dataFolder: string, { address, version }: LockedProvider): string | undefined {
  const folder = join(dataFolder, 'providers', address, version)
  const platforms = (isFolder(folder) ? readdirSync(folder) : []).map((name) => join(folder, name)).filter(isFolder)
  const files = platforms.flatMap((platform) => readdirSync(platform).map((name) => join(realpathSync(platform), name)))
  return files.find((path) => /[\\/]terraform-provider-[^\\/]*$/.test(path))
}

export function installedProviders(lockFile: string, dataFolder: string): InstalledProvider[] {
  return lockedProviders(lockFile).flatMap((locked) => {
    const program = installedProgram(dataFolder, locked)
    return program ? [{ ...locked, program }] : []
  })
}

/** Whether the user's CLI configuration has Terraform run a build of their own in place of the installed provider. */
export function hasDevelopmentOverride({ source }: Pick<LockedProvider, 'source'>): boolean {
  const { TF_CLI_CONFIG_FILE, TERRAFORM_CONFIG, APPDATA } = process.env
  const usual = ['terraform', 'tofu'].map((name) =>
    APPDATA ? join(APPDATA, `${name}.rc`) : join(homedir(), `.${name}rc`),
  )
  const named = TF_CLI_CONFIG_FILE || TERRAFORM_CONFIG
  return (named ? [named] : usual).some((path) => {
    const text = readText(path)?.replace(/^\s*(#|\/\/).*$/gm, '')
    return text
      ?.match(/dev_overrides[^}]*/)?.[0]
      .toLowerCase()
      .includes(`${source}"`)
  })
}
