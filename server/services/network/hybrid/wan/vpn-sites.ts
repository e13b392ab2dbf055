import { defineRules, lastSegment, type Service, same, type Write } from '../../../../arm/door.ts'
import type { Child } from '../../links.ts'
import { networkType } from '../../network-type.ts'
import { NETWORK } from '../../rules.ts'
import { VPN_SITE } from '../type-names.ts'

interface SiteProperties {
  ipAddress?: string
  vpnSiteLinks?: Child<object>[]
}

const rules = defineRules(NETWORK, 'vpnSites', {
  'vpn-site-default-link-missing': {
    summary: 'A site that had an address of its own is given links, and none of them has the name of the site.',
    when: getsFirstLinks,
    needs: ({ resource }: Write<SiteProperties>): unknown =>
      resource.properties.vpnSiteLinks?.some(({ name, id = '' }) => same(name ?? lastSegment(id), resource.name)),
    // Only then are the links from before the write still stored.
    stage: 'shape',
    code: 'MissingDefaultLinkForVpnSiteDuringMigrationToLinkFormat',
    message:
      'Default Vpn link is missing while migrating Vpn Site {id} to include links. One default link with same name and properties as VpnSite {name} is mandatory.',
    basis: 'recorded',
  },
})

function getsFirstLinks({ cloud, resource, previous }: Write<SiteProperties>): unknown {
  const hadOwnAddress = previous?.properties.ipAddress && cloud.children(resource.id, 'vpnSiteLinks').length === 0
  return hadOwnAddress && resource.properties.vpnSiteLinks?.length
}

export const vpnSites: Service = {
  rules: [rules],
  types: [
    networkType<SiteProperties>({
      type: VPN_SITE,
      inline: { vpnSiteLinks: {} },
      defaults: {
        properties: {
          deviceProperties: { linkSpeedInMbps: 0 },
          isSecuritySite: false,
          o365Policy: { breakOutCategories: { optimize: false, allow: false, default: false } },
        },
      },
      constraints: [{ inUse: true }],
    }),
    networkType({
      type: `${VPN_SITE}/vpnSiteLinks`,
      defaults: { properties: { linkProperties: { linkSpeedInMbps: 0 } } },
      constraints: [{ maxPerParent: 4 }, { inUse: true }],
    }),
  ],
}
