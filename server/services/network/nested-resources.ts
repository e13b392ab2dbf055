import { defineRules, idOf, type Removal, shortName } from '../../arm/door.ts'
import { NETWORK } from './rules.ts'

export const nestedResourceRules = defineRules(NETWORK, ['privateDnsZones', 'dnsResolvers', 'networkManagers'], {
  'dns-delete-with-nested-resources': {
    summary:
      'A private zone is deleted while it has virtual network links, a resolver while it has endpoints, or a network manager while it has pools or workspaces.',
    status: 409,
    code: 'CannotDeleteResource',
    extras: { fromResourceManager: true },
    basis: 'recorded',
    evidence: ['https://github.com/Azure/azure-cli/issues/15010'],
    wayOut: 'Delete the nested resources first.',
  },
})

/** Resource Manager itself tracks children such as links and endpoints, and does not delete them with their parent. */
export function refuseWhileNested({ cloud, id, cause }: Removal<unknown>, ...segments: string[]): void {
  const nested = cause === 'request' ? segments.flatMap((segment) => cloud.children(id.key, segment)) : []
  if (nested.length === 0) return
  const names = nested.slice(0, 3).map((child) => `'${shortName(idOf(child.id))}'`)
  cloud.refuse(
    nestedResourceRules['dns-delete-with-nested-resources'],
    `Cannot delete resource while nested resources exist. Some existing nested resource IDs include: ${names.join(', ')}. Please delete all nested resources before deleting this resource.`,
  )
}
