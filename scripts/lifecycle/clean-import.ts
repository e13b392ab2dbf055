import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { quote } from '../../server/terraform/hcl/native.ts'
import { attributeChanges, pendingChanges, type ResourceChange } from '../../server/terraform/plan.ts'
import { managedInstances, type StateResource } from '../../server/terraform/state.ts'
import type { Stack, Variables } from './stack.ts'

export interface ImportOptions {
  /**
   * Attributes that Azure never returns, so that an import cannot know them. Each is `attribute`, `type.attribute` or
   * `type.name.attribute`, without indexes, and covers all below it: `azurerm_api_management_api.import`.
   */
  ignore?: readonly string[]
  /** Resources that cannot be imported, as `type` or `type.name`. They keep the state that apply gave them. */
  skip?: readonly string[]
}

const withoutIndexes = (text: string): string => text.replace(/\[.*?\]| \(order\)/g, '')
const show = (value: unknown): string => JSON.stringify(value ?? null).slice(0, 300)

function differencesIn(change: ResourceChange, ignore: readonly string[]): string[] {
  const name = withoutIndexes(change.address).replace(/^(module\.[^.]+\.)*/, '')
  const isIgnored = (path: string): boolean =>
    ['', `${change.type}.`, `${name}.`].some((prefix) =>
      ignore.some((entry) => `${prefix}${withoutIndexes(path)}.`.startsWith(`${entry}.`)),
    )
  return attributeChanges(change)
    .filter(({ path }) => !isIgnored(path))
    .map(({ path, before, after }) => `${change.address}.${path}: imported ${show(before)}, configured ${show(after)}`)
}

/** Imports every azurerm resource into a state without them, in one plan, which must show no difference. */
export async function expectCleanImport(
  stack: Stack,
  { ignore = [], skip = [] }: ImportOptions = {},
  variables?: Variables,
): Promise<void> {
  const state = stack.state()
  const isImported = ({ mode, type, name }: StateResource): boolean =>
    mode === 'managed' && type.startsWith('azurerm_') && !skip.includes(type) && !skip.includes(`${type}.${name}`)
  const instances = managedInstances(state).filter(({ resource }) => isImported(resource))
  const imports = join(stack.folder, 'generated-imports.tf')
  writeFileSync(
    imports,
    instances.map(({ address, id }) => `import {\n  to = ${address}\n  id = ${quote(id)}\n}\n`).join(''),
  )
  const resources = state.resources.filter((resource) => !isImported(resource))
  writeFileSync(join(stack.folder, 'fresh.tfstate'), JSON.stringify({ version: 4, ...state, resources }))
  try {
    const { stdout } = await stack.mustRun('import', ['plan', '-state=fresh.tfstate', '-out=import.plan'], variables)
    if (stdout.includes(`${instances.length} to import, 0 to add, 0 to change, 0 to destroy`)) return
    const plan = await stack.mustRun('import', ['show', '-json', 'import.plan'])
    const differences = pendingChanges(JSON.parse(plan.stdout)).flatMap((change) => differencesIn(change, ignore))
    if (differences.length > 0) throw stack.failure('import', differences.join('\n'))
  } finally {
    rmSync(imports)
  }
}
