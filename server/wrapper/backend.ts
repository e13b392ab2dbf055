import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { UserError } from '../common/user-error.ts'
import { type Module, parseFile } from '../terraform/configuration.ts'
import { type Body, blocksOf, literal } from '../terraform/hcl/native.ts'

/** Where a configuration keeps its real state. It only names a private state: nothing ever goes there. */
export interface Backend {
  type: string
  location: Record<string, string>
}

/** The settings that say which state is meant. The others, credentials among them, are never kept. */
const locationSettings = [
  'storage_account_name',
  'container_name',
  'key',
  'bucket',
  'prefix',
  'path',
  'address',
  'secret_suffix',
  'schema_name',
]

function locationIn(body: Body): Record<string, string> {
  const settings = locationSettings.map((name) => [name, literal(body.attributes.get(name))])
  const workspace = literal(blocksOf(body, 'workspaces')[0]?.attributes.get('name'))
  return Object.fromEntries([...settings, ['workspace', workspace]].filter(([, value]) => value !== undefined))
}

/** Reads the values of `terraform init -backend-config`, each either NAME=VALUE or a file. */
export function locationFromFlags(values: readonly string[], folder: string): Record<string, string> {
  const parts = values.filter(Boolean).map((value) => {
    const [, name, setting = ''] = value.match(/^(.*?)=(.*)$/s) ?? []
    if (name !== undefined) return locationSettings.includes(name.trim()) ? { [name.trim()]: setting } : {}
    if (!existsSync(resolve(folder, value))) throw new UserError(`The -backend-config file ${value} does not exist.`)
    return locationIn(parseFile(resolve(folder, value)))
  })
  return Object.assign({}, ...parts)
}

export function backendOf(root: Module, fromFlags: Record<string, string>): Backend {
  const block = blocksOf(root, 'terraform')
    .flatMap((settings) => blocksOf(settings, 'backend', 'cloud'))
    .at(-1)
  const type = block?.type === 'cloud' ? 'remote' : (block?.labels[0] ?? 'local')
  const location = { ...(block && locationIn(block)), ...fromFlags }
  if (type === 'local') return { type, location: { path: location.path ?? 'terraform.tfstate' } }
  // An address may carry a password or a token.
  if (location.address) location.address = location.address.replace(/(?<=\/\/)[^/]*@|\?.*/g, '')
  return { type, location: Object.fromEntries(Object.entries(location).sort()) }
}
