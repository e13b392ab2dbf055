import { lastSegment, same } from '../../../../arm/ids.ts'
import { defineRules } from '../../../../arm/rules/rule.ts'
import { defineType, type Service, type Write } from '../../../../arm/service.ts'
import { generalRules } from '../../general-rules.ts'
import type { Child } from '../../links.ts'
import { NETWORK } from '../../rules.ts'
import { VPN_SITE } from '../type-names.ts'
import { checkDeviceAddress } from '../vpn/local-gateways.ts'

interface LinkProperties {
  ipAddress?: string
  fqdn?: string
}

interface SiteProperties {
  ipAddress?: string
  vpnSiteLinks?: Child<LinkProperties>[]
}

const SITE_LINK = `${VPN_SITE}/vpnSiteLinks`

const rules = defineRules(NETWORK, 'vpnSites', {
  'vpn-site-default-link-missing': {
    summary: 'A site that had an address of its own is given links, and none of them has the name of the site.',
    code: 'MissingDefaultLinkForVpnSiteDuringMigrationToLinkFormat',
    basis: 'recorded',
  },
})

function checkMigration({ cloud, resource, previous }: Write<SiteProperties>): void {
  const links = resource.properties.vpnSiteLinks ?? []
  const isMigrating = previous?.properties.ipAddress && cloud.children(resource.id, 'vpnSiteLinks').length === 0
  if (!isMigrating || links.length === 0) return
  if (links.some(({ name, id = '' }) => same(name ?? lastSegment(id), resource.name))) return
  cloud.refuse(
    rules['vpn-site-default-link-missing'],
    `Default Vpn link is missing while migrating Vpn Site ${resource.id} to include links. One default link with same name and properties as VpnSite ${resource.name} is mandatory.`,
  )
}

export const vpnSites: Service = {
  rules: [rules],
  types: [
    defineType<SiteProperties>({
      type: VPN_SITE,
      inline: { vpnSiteLinks: {} },
      defaults: {
        properties: {
          deviceProperties: { linkSpeedInMbps: 0 },
          isSecuritySite: false,
          o365Policy: { breakOutCategories: { optimize: false, allow: false, default: false } },
        },
      },
      // Only here are the links from before the write still stored.
      shape: checkMigration,
    }),
    generalRules({ type: VPN_SITE, inUse: {} }),
    defineType<LinkProperties>({
      type: SITE_LINK,
      defaults: { properties: { linkProperties: { linkSpeedInMbps: 0 } } },
      check(write: Write<LinkProperties>): void {
        checkDeviceAddress(write, write.resource.properties.ipAddress, write.resource.properties.fqdn)
      },
    }),
    generalRules({ type: SITE_LINK, maxPerParent: 4, inUse: {} }),
  ],
}
