// A gateway's collections. Their items have no URL of their own, but are stored as its children.
import type { Cloud, InlineChildren, RegisteredBehaviour, TypeBehaviour, Write } from '../../../../arm/door.ts'
import { defineType, isWithin, lastSegment, same } from '../../../../arm/door.ts'
import type { SubResource } from '../../../shared/relations.ts'
import { takesPrivateAddress } from '../../ip-configurations.ts'
import { hostKey } from '../../public-addresses.ts'
import { sslCertificates, trustedClientCertificates } from './certificates.ts'
import { APPLICATION_GATEWAY, hostNamesOf, type Part, type PartProperties, WILDCARD_HOST_KEY } from './model.ts'

type PartBehaviour = Omit<TypeBehaviour<PartProperties>, 'type'>

const withDefaults = (properties: object): PartBehaviour => ({ defaults: { properties } })
const hostKeys = (listener: Part): (string | undefined)[] =>
  hostNamesOf(listener).map((name) => (/[*?]/.test(name) ? WILDCARD_HOST_KEY : hostKey(name)))

const PARTS: Readonly<Record<string, PartBehaviour>> = {
  gatewayIPConfigurations: {},
  sslCertificates,
  authenticationCertificates: {},
  trustedRootCertificates: {},
  trustedClientCertificates,
  sslProfiles: withDefaults({
    clientAuthConfiguration: { verifyClientCertIssuerDN: false, verifyClientRevocation: 'None' },
  }),
  frontendIPConfigurations: {},
  frontendPorts: {},
  backendAddressPools: withDefaults({ backendAddresses: [] }),
  loadDistributionPolicies: {},
  backendHttpSettingsCollection: withDefaults({
    cookieBasedAffinity: 'Disabled',
    pickHostNameFromBackendAddress: false,
    requestTimeout: 30,
  }),
  backendSettingsCollection: withDefaults({ timeout: 30 }),
  httpListeners: {
    ...withDefaults({ hostNames: [], requireServerNameIndication: false, enableHttp3: false }),
    lookupKeys: hostKeys,
  },
  listeners: { ...withDefaults({ hostNames: [] }), lookupKeys: hostKeys },
  urlPathMaps: { inline: { pathRules: {} } },
  'urlPathMaps/pathRules': {},
  requestRoutingRules: withDefaults({ ruleType: 'Basic' }),
  routingRules: withDefaults({ ruleType: 'Basic' }),
  probes: withDefaults({ pickHostNameFromBackendHttpSettings: false, minServers: 0 }),
  rewriteRuleSets: withDefaults({ rewriteRules: [] }),
  redirectConfigurations: {},
  privateLinkConfigurations: { inline: { ipConfigurations: {} } },
  'privateLinkConfigurations/ipConfigurations': withDefaults({ privateIPAllocationMethod: 'Dynamic' }),
  entraJWTValidationConfigs: {},
}

export const COLLECTIONS: Readonly<Record<string, InlineChildren>> = {
  ...Object.fromEntries(Object.keys(PARTS).flatMap((name) => (name.includes('/') ? [] : [[name, {}]]))),
  privateEndpointConnections: { keepWhenOmitted: true },
}

/** The field in which a part lists those that refer to it, by their collection. */
const BACK_REFERENCES: Readonly<Record<string, string>> = {
  httpListeners: 'httpListeners',
  listeners: 'listeners',
  requestRoutingRules: 'requestRoutingRules',
  routingRules: 'routingRules',
  urlPathMaps: 'urlPathMaps',
  pathRules: 'pathRules',
  sslProfiles: 'sslProfiles',
  backendHttpSettingsCollection: 'backendHttpSettings',
  backendSettingsCollection: 'backendSettings',
  redirectConfigurations: 'redirectConfiguration',
  frontendIPConfigurations: 'frontendIpConfigurations',
}

const ENUMERATED_FIELDS = ['protocol', 'cookieBasedAffinity', 'ruleType', 'redirectType']
const SPELLINGS = [
  ...['Http', 'Https', 'Tcp', 'Tls'],
  ...['Enabled', 'Disabled'],
  ...['Basic', 'PathBasedRouting'],
  ...['Permanent', 'Found', 'SeeOther', 'Temporary'],
]

function shapeSpellings({ resource: { properties } }: Write<PartProperties>): void {
  for (const field of ENUMERATED_FIELDS) {
    properties[field] &&= SPELLINGS.find((word) => same(word, String(properties[field]))) ?? properties[field]
  }
}

function presentBackReferences({ id, properties }: Part, cloud: Cloud): void {
  for (const { source, path } of cloud.referrers(id)) {
    const isMember = /applicationGatewayBackendAddressPools/i.test(path)
    const sibling = isWithin(source.type, APPLICATION_GATEWAY) && BACK_REFERENCES[lastSegment(source.type)]
    const field = isMember ? 'backendIPConfigurations' : sibling
    if (!field) continue
    properties[field] ??= []
    if (Array.isArray(properties[field])) (properties[field] as SubResource[]).push({ id: source.id })
  }
}

function partType(collection: string, own: PartBehaviour): RegisteredBehaviour {
  const derived = Object.values(BACK_REFERENCES).filter((field) => !own.inline?.[field])
  const sameRegion = ['subnet', 'publicIPAddress', 'firewallPolicy'].map((field) => `properties.${field}.id`)
  return defineType<PartProperties>({
    ...own,
    type: `${APPLICATION_GATEWAY}/${collection}`,
    constraints: [{ sameRegion, stage: 'before-check' }],
    shape(write: Write<PartProperties>): void {
      own.shape?.(write)
      shapeSpellings(write)
      // Clients send back what they read. A forward reference of the same name is no array.
      const { properties } = write.resource
      for (const field of derived) if (Array.isArray(properties[field])) delete properties[field]
    },
    present: presentBackReferences,
  })
}

export const partTypes: RegisteredBehaviour[] = [
  ...Object.entries(PARTS).map(([collection, own]) => partType(collection, own)),
  takesPrivateAddress(`${APPLICATION_GATEWAY}/frontendIPConfigurations`),
]
