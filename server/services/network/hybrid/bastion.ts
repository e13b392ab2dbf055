import type { Call, Case, Cloud, Resource, Service, Write } from '../../../arm/door.ts'
import { defineRules, providerDocs, same, Tiers } from '../../../arm/door.ts'
import { stableGuid } from '../../../common/digest.ts'
import { type Answer, ok } from '../../../common/http.ts'
import { fieldOf, valueAt } from '../../../common/json.ts'
import { acceptWithEmptyList } from '../actions.ts'
import type { IpConfigurationProperties } from '../ip-configurations.ts'
import type { Child } from '../links.ts'
import { networkType } from '../network-type.ts'
import { NETWORK } from '../rules.ts'
import { isBetween } from '../values.ts'
import { checkReservedSubnet, checkStandardAddress, IN_SUBNET, placementRules, subnetClaim } from './placement.ts'

const BASTION = 'Microsoft.Network/bastionHosts'
const IP_CONFIGURATION = `${BASTION}/bastionHostIpConfigurations`

interface BastionProperties {
  enableShareableLink?: boolean
  dnsName?: string
  scaleUnits: number
  publicUri?: string | undefined
  ipConfigurations?: Child<IpConfigurationProperties>[]
}

const MAX_SCALE_UNITS = 50
const STANDARD = { enableFileCopy: true, enableIpConnect: true, enableShareableLink: true, enableTunneling: true }
const PREMIUM = { ...STANDARD, enableSessionRecording: true, enablePrivateOnlyBastion: true }

type Feature = keyof typeof PREMIUM

/** From the lowest up. */
const skus = new Tiers<Partial<typeof PREMIUM> & { maxScaleUnits?: number }>('sku.name', {
  Developer: {},
  Basic: { maxScaleUnits: 2 },
  Standard: STANDARD,
  Premium: PREMIUM,
})

function featureOfSku(feature: Feature): Case {
  const lowest = skus.all.find((sku) => sku[feature])
  return {
    when: { [`properties.${feature}`]: true },
    tier: skus.having(feature),
    message: `The property ${feature} of Bastion host {id} needs the ${lowest?.name} SKU.`,
  }
}

const evidence = [providerDocs('bastion_host')]

const rules = defineRules(NETWORK, 'bastionHosts', {
  'bastion-feature-needs-sku': {
    summary: 'A Bastion host asks for a feature, or a number of scale units, that its SKU lacks.',
    cases: [
      ...(Object.keys(PREMIUM) as Feature[]).map(featureOfSku),
      {
        when: { 'sku.name': { not: 'Developer' } },
        needs: ({ cloud, resource }: Write<BastionProperties>): boolean =>
          isBetween(resource.properties.scaleUnits, 2, skus.of(resource, cloud)?.maxScaleUnits ?? MAX_SCALE_UNITS),
        message: 'Bastion host {id} cannot have {properties.scaleUnits} scale units in its SKU.',
      },
    ],
    evidence,
  },
  'bastion-sku-downgrade': {
    summary: "A Bastion host's SKU is lowered.",
    when: { 'sku.name': skus.all.map(({ name }) => name) },
    field: 'sku.name',
    changes: { Basic: ['Standard', 'Premium'], Standard: ['Premium'], Premium: [] },
    message: 'Bastion host {id} cannot be downgraded from {previous} to {value}.',
    evidence,
    wayOut: 'Replace the host.',
  },
  'bastion-second-in-network': {
    summary: 'A virtual network gets a second Bastion host.',
    on: IP_CONFIGURATION,
    unique: subnetClaim,
    message:
      'Only one Bastion host is allowed in a virtual network. Subnet {properties.subnet.id} is used by {rival.id}.',
  },
})

function shapeBastion({ cloud, resource: { sku, location, properties }, previous }: Write<BastionProperties>): void {
  const kept = same(previous?.sku?.name, 'Developer') ? undefined : previous?.properties.dnsName
  properties.dnsName = same(sku?.name, 'Developer')
    ? `omnibrain.${location}.bastionglobal.azure.com`
    : (kept ?? `bst-${cloud.random.guid()}.bastion.azure.com`)
  delete properties.publicUri
}

function requestedMachines({ request }: Call<unknown>): string[] {
  const items = [fieldOf(request.json(), 'vms')].flat()
  return items.map((item) => valueAt(item, 'vm.id')).filter((id) => typeof id === 'string')
}

function sharedMachines(cloud: Cloud, hostId: string): string[] {
  return cloud.hidden<{ shared: string[] }>(hostId).shared ?? []
}

/** The links to the machines that the request names, or else to all. */
function shareableLinks(call: Call<BastionProperties>): object {
  const wanted = requestedMachines(call)
  const { id, properties } = call.resource
  const value = sharedMachines(call.cloud, id)
    .filter((machine) => wanted.length === 0 || wanted.some((other) => same(other, machine)))
    .map((machine) => ({
      vm: { id: machine },
      bsl: `https://${properties.dnsName}/api/shareable-url/${stableGuid(id, machine.toLowerCase())}`,
    }))
  return { value }
}

function setShared(call: Call<BastionProperties>, isShared: boolean): void {
  const machines = requestedMachines(call)
  const others = sharedMachines(call.cloud, call.id.key).filter((held) => !machines.some((id) => same(id, held)))
  call.cloud.update(call.id.key, (_, hidden) => {
    hidden.shared = isShared ? [...others, ...machines] : others
  })
}

export const bastion: Service = {
  rules: [rules, placementRules],
  types: [
    networkType<BastionProperties>({
      type: BASTION,
      inline: { ipConfigurations: { segment: 'bastionHostIpConfigurations' } },
      defaults: { sku: { name: 'Basic' }, properties: { scaleUnits: 2 } },
      constraints: [{ sameRegion: 'properties.virtualNetwork.id' }],
      shape: shapeBastion,
      present({ properties }: Resource<BastionProperties>): void {
        properties.publicUri = properties.ipConfigurations?.[0]?.properties?.publicIPAddress?.id
      },
      endpoints: {
        'POST getActiveSessions': acceptWithEmptyList,
        'POST disconnectActiveSessions': (): Answer => ok({ value: [] }),
        'POST getShareableLinks': (call: Call<BastionProperties>): Answer => ok(shareableLinks(call)),
        'POST createShareableLinks'(call: Call<BastionProperties>): Answer {
          if (!call.resource.properties.enableShareableLink) {
            call.cloud.refuse(
              rules['bastion-feature-needs-sku'],
              `Shareable links are not enabled on Bastion host ${call.id.id}.`,
            )
          }
          setShared(call, true)
          return call.accepted(shareableLinks(call))
        },
        'POST deleteShareableLinks'(call: Call<BastionProperties>): Answer {
          setShared(call, false)
          return call.accepted()
        },
      },
    }),
    networkType<IpConfigurationProperties>({
      type: IP_CONFIGURATION,
      ...IN_SUBNET,
      check(write: Write<IpConfigurationProperties>): void {
        // The portal and the documentation ask for a /26, yet the provider's tests against Azure all use a /27.
        checkReservedSubnet(write, write.resource.properties.subnet?.id, 'AzureBastionSubnet', 27)
        checkStandardAddress(write, write.resource.properties)
      },
    }),
  ],
}
