import { readFileSync } from 'node:fs'
import { packagePath } from '../../../server/package-files.ts'
import { idOf, location, startAzure } from '../../support/azure.ts'

export const web = (path) => idOf(`Microsoft.Web/${path}`)
export const planId = (name) => web(`serverfarms/${name}`)
export const subnetId = (name) => idOf(`Microsoft.Network/virtualNetworks/net/subnets/${name}`)
export const ZONE = idOf('Microsoft.Network/dnsZones/shop.example')

export const planBody = (name, properties = {}) => ({ location, sku: { name }, properties })
export const appBody = (plan, properties = {}, rest = {}) => ({
  location,
  properties: { serverFarmId: planId(plan), ...properties },
  ...rest,
})
export const environmentBody = (subnet = 'isolated') => ({
  location,
  kind: 'ASEV3',
  properties: { virtualNetwork: { id: subnetId(subnet) } },
})
export const IN_ENVIRONMENT = { hostingEnvironmentProfile: { id: web('hostingEnvironments/ase') } }

const base64 = (path) => readFileSync(packagePath(`test/stacks/${path}`), 'base64')
/** Both are for *.shop.example. */
export const PFX = { pfxBlob: base64('web-apps/wildcard.pfx'), password: 'throwaway' }
export const PUBLIC_CERTIFICATE = base64('web-waits/public.cer')

const DELEGATIONS = {
  plain: undefined,
  one: 'Microsoft.Web/serverFarms',
  two: 'Microsoft.Web/serverFarms',
  three: 'Microsoft.Web/serverFarms',
  flex: 'Microsoft.App/environments',
  isolated: 'Microsoft.Web/hostingEnvironments',
}

export const networkBody = (region = location) => ({
  location: region,
  properties: {
    addressSpace: { addressPrefixes: ['10.0.0.0/16'] },
    subnets: Object.entries(DELEGATIONS).map(([name, serviceName], index) => ({
      name,
      properties: {
        addressPrefix: `10.0.${index}.0/24`,
        delegations: serviceName && [{ name: 'web', properties: { serviceName } }],
      },
    })),
  },
})

/** An Azure with a network, a plan of each usual SKU under its own name, the plan `linux`, and `sites/app` on S1. */
export async function startWeb(t, options = {}) {
  const azure = await startAzure(t, options)
  await azure.put(idOf('Microsoft.Network/virtualNetworks/net'), networkBody())
  for (const sku of ['F1', 'D1', 'B1', 'S1', 'Y1', 'FC1']) await azure.put(planId(sku), planBody(sku))
  await azure.put(planId('linux'), planBody('S1', { reserved: true }))
  await azure.put(web('sites/app'), appBody('S1'))
  return azure
}

/** Publishes the proof that the subscription's apps own `LABEL.shop.example`. */
export async function proveOwnership(azure, label) {
  const { customDomainVerificationId } = (await azure.get(web('sites/app'))).properties
  await azure.put(ZONE, { location: 'global' })
  const properties = { TTL: 300, TXTRecords: [{ value: [customDomainVerificationId] }] }
  await azure.put(`${ZONE}/TXT/asuid.${label}`, { properties })
}
