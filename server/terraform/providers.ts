import { type Configuration, declarations, type Module } from './configuration.ts'
import { type Block, blocksOf, literal, objectEntries } from './hcl/native.ts'
import type { State } from './state.ts'

export const azurerm = 'hashicorp/azurerm'
export const builtIn = 'terraform.io/builtin/terraform'

export interface ProviderUse {
  /** "namespace/type" in lower case, with the host in front only when it is not a public registry. */
  source: string
  block: Block
  /** The version constraint, where this use is a requirement that gives one. */
  constraint?: string | undefined
}

export function normaliseSource(source: string): string {
  const short = source.toLowerCase().replace(/^registry\.(terraform\.io|opentofu\.org)\//, '')
  if (short === 'terraform') return builtIn
  return short.includes('/') ? short : `hashicorp/${short}`
}

function requirements(module: Module): (ProviderUse & { name: string })[] {
  return blocksOf(module, 'terraform')
    .flatMap((block) => blocksOf(block, 'required_providers'))
    .flatMap((block) =>
      [...block.attributes].map(([name, expression]) => {
        const entries = objectEntries(expression)
        // What cannot be read keeps its text as its source, and so is never taken for a harmless provider.
        const source = entries?.get('source') ?? (entries || !expression.includes('{') ? `"${name}"` : expression)
        const constraint = literal(entries?.get('version') ?? expression)
        return { name, block, source: normaliseSource(literal(source) ?? source), constraint }
      }),
    )
}

/** The name under which a block's module knows its provider: the `provider` argument, or the type's first word. */
function localName(block: Block): string | undefined {
  if (block.type === 'provider') return block.labels[0]
  const chosen = block.attributes.get('provider')?.match(/[\w-]+/)?.[0]
  const target = block.attributes.get('to')?.replace(/^"?(module\.[\w-]+(\[.*?\])?\.)*/, '')
  return chosen ?? (block.labels[0] ?? target)?.split(/[_.]/)[0]
}

/** Every place where a configuration names or implies a provider. */
export function providerUses(configuration: Configuration): ProviderUse[] {
  return configuration.modules.flatMap((module) => {
    const required = requirements(module)
    const names = new Set(required.map(({ name }) => name))
    const users = declarations(module, 'provider', 'resource', 'data', 'ephemeral', 'action', 'list', 'import')
    const implied = users.flatMap((block) => {
      const name = localName(block)
      const intoModule = block.type === 'import' && /^"?module\./.test(block.attributes.get('to') ?? '')
      return name && !names.has(name) && !intoModule ? [{ source: normaliseSource(name), block }] : []
    })
    return [...required, ...implied]
  })
}

/** The providers that must be installed. */
export function providerSources(configuration: Configuration): string[] {
  return [...new Set(providerUses(configuration).map(({ source }) => source))].filter((source) => source !== builtIn)
}

/** The azurerm resources and data sources that a configuration, starting from a state, can lead Terraform to. */
export function azurermTypes({ modules }: Configuration, state: State): Set<string> {
  const declared = modules.flatMap((module) => declarations(module, 'resource', 'data')).map(({ labels }) => labels[0])
  const types = [...declared, ...state.resources.map(({ type }) => type)]
  return new Set(types.filter((type): type is string => type?.startsWith('azurerm_') === true))
}
