import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseId } from '../../server/arm/ids.ts'
import { packagePath } from '../../server/package-files.ts'
import { readJson, readText } from '../../server/system/files.ts'

/** By azurerm resource: its documentation category, and the Azure type behind it where its import ID tells. */
type Inventory = Record<string, { category: string; type?: string }>

const INVENTORY_PATH = packagePath('scripts/conformance/inventory.json')

const CATEGORIES =
  /^(Network|Load Balancer|DNS|Private DNS|Private DNS Resolver|App Service \(Web Apps\)|API Management)$/

export function readInventory(): Inventory {
  return readJson(INVENTORY_PATH) ?? {}
}

/** Lists the provider's resources in the categories that Fauxzure sets out to cover. */
export function recordInventory(checkout: string): void {
  const folder = join(checkout, 'website', 'docs', 'r')
  const entries = readdirSync(folder).flatMap((file) => {
    const page = readText(join(folder, file)) ?? ''
    const name = `azurerm_${file.replace(/\..*/, '')}`
    const category = name.startsWith('azurerm_cdn_frontdoor')
      ? 'Front Door Standard and Premium'
      : page.match(/^subcategory: "(.*)"/m)?.[1]
    if (!category || !(CATEGORIES.test(category) || category.startsWith('Front Door'))) return []
    const importId = page.match(/^terraform import \S+ "?(\/[^\s"|;]+)/m)?.[1] ?? ''
    return `  ${JSON.stringify(name)}: ${JSON.stringify({ category, type: parseId(importId)?.type })}`
  })
  writeFileSync(INVENTORY_PATH, `{\n${entries.sort().join(',\n')}\n}\n`)
}
