import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, delimiter, dirname, join } from 'node:path'
import which from 'which'
import { unknownName } from '../../server/common/user-error.ts'
import { cacheFolder } from '../../server/system/cache-folder.ts'
import { linkFolder } from '../../server/system/files.ts'
import { fromCondaForge, fromReleases, type Package, platform, type Source } from './sources.ts'

export const programs = {
  terraform: { name: 'terraform', version: '1.15.5', program: 'terraform' },
  tofu: { name: 'opentofu', version: '1.11.5', program: 'tofu' },
} satisfies Record<string, Package>

export const azurermVersions = ['4.74.0', '3.62.1', '3.0.2', '2.46.0', '2.20.0'] as const
export const otherProviders: Record<string, string> = {
  archive: '2.8.0',
  azuread: '3.8.0',
  local: '2.9.0',
  random: '3.7.2',
  time: '0.14.0',
  tls: '4.1.0',
}

export interface ToolchainRequest {
  program?: keyof typeof programs | undefined
  /** The only azurerm version that Terraform will find. The default is the newest. */
  azurerm?: string | undefined
  /** Names from `otherProviders`. */
  providers?: readonly string[]
  source?: Source
}

export interface Toolchain {
  /** The path of terraform or tofu. */
  program: string
  /** The path of each provider's program, by the provider's short name. */
  providers: Record<string, string>
  /** Puts the program first on PATH, and makes it install these providers and no others. */
  env: { PATH: string; TF_CLI_CONFIG_FILE: string; CHECKPOINT_DISABLE: string }
}

/** Moves a finished folder into place in one step, so a parallel call sees all of it or nothing. */
async function buildOnce(target: string, build: (scratch: string) => Promise<string>): Promise<void> {
  if (existsSync(target)) return
  mkdirSync(dirname(target), { recursive: true })
  const scratch = mkdtempSync(cacheFolder('toolchain', 'partial-'))
  try {
    renameSync(await build(scratch), target)
  } catch (error) {
    if (!existsSync(target)) throw error
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

async function install(wanted: Package, source: Source): Promise<string> {
  const target = cacheFolder('toolchain', `${wanted.name}-${wanted.version}`)
  await buildOnce(target, async (scratch) => {
    process.stderr.write(`Fetching ${wanted.name} ${wanted.version}\n`)
    const program = await source(wanted, join(scratch, 'package'))
    mkdirSync(join(scratch, 'ready'))
    renameSync(program, join(scratch, 'ready', basename(program)))
    return join(scratch, 'ready')
  })
  return join(target, readdirSync(target)[0] ?? '')
}

/** Lays the providers out as a filesystem mirror for both registries, and returns the CLI configuration that names it. */
async function writeMirror(versions: Record<string, string>, paths: Record<string, string>): Promise<string> {
  const target = cacheFolder('toolchain', `mirror-${Object.entries(versions).sort().flat().join('-')}`)
  await buildOnce(target, async (scratch) => {
    const ready = join(scratch, 'ready')
    for (const registry of ['registry.terraform.io', 'registry.opentofu.org']) {
      for (const [name, version] of Object.entries(versions)) {
        linkFolder(dirname(paths[name] ?? ''), join(ready, registry, 'hashicorp', name, version, platform))
      }
    }
    const mirror = `filesystem_mirror {\n    path = ${JSON.stringify(target)}\n  }`
    writeFileSync(join(ready, 'cli.tfrc'), `provider_installation {\n  ${mirror}\n}\n`)
    return ready
  })
  return join(target, 'cli.tfrc')
}

/**
 * Gets Terraform and providers into the user's cache, unless they are there already.
 * @example const { program, env } = await toolchain({ azurerm: '3.62.1', providers: ['random'] })
 */
export async function toolchain(request: ToolchainRequest = {}): Promise<Toolchain> {
  const source = request.source ?? (which.sync('micromamba', { nothrow: true }) ? fromCondaForge : fromReleases())
  const versions: Record<string, string> = { azurerm: request.azurerm ?? azurermVersions[0] }
  for (const name of request.providers ?? []) {
    const version = otherProviders[name]
    if (!version) throw unknownName('toolchain provider', name, Object.keys(otherProviders))
    versions[name] = version
  }

  const program = await install(programs[request.program ?? 'terraform'], source)
  const providers: Record<string, string> = {}
  for (const [name, version] of Object.entries(versions)) {
    const packageName = `terraform-provider-${name}`
    providers[name] = await install({ name: packageName, version, program: packageName }, source)
  }
  const env = {
    PATH: `${dirname(program)}${delimiter}${process.env.PATH ?? ''}`,
    TF_CLI_CONFIG_FILE: await writeMirror(versions, providers),
    CHECKPOINT_DISABLE: '1',
  }
  return { program, providers, env }
}
