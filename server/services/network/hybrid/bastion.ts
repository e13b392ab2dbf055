import type { Cloud } from '../../../arm/cloud.ts'
import { same } from '../../../arm/ids.ts'
import { providerDocs } from '../../../arm/rules/evidence.ts'
import { defineRules } from '../../../arm/rules/rule.ts'
import { type Call, defineType, type Resource, type Service, type Write } from '../../../arm/service.ts'
import { stableGuid } from '../../../common/digest.ts'
import { type Answer, ok } from '../../../common/http.ts'
import { fieldOf, valueAt } from '../../../common/json.ts'
import { acceptWithEmptyList } from '../actions.ts'
import { zoneRules } from '../core/zones.ts'
import { exclusive } from '../exclusive.ts'
import { generalRules } from '../general-rules.ts'
import type { IpConfigurationProperties } from '../ip-configurations.ts'
import type { Child } from '../links.ts'
import { NETWORK } from '../rules.ts'
import { isBetween, isDowngrade } from '../values.ts'
import { checkReservedSubnet, checkStandardAddress, IN_OWN_REGION, placementRules } from './placement.ts'

const BASTION = 'Microsoft.Network/bastionHosts'
const IP_CONFIGURATION = `${BASTION}/bastionHostIpConfigurations`
const SKUS = ['Developer', 'Basic', 'Standard', 'Premium']

/** The lowest SKU that has each feature. */
const FEATURES = {
  enableFileCopy: 'Standard',
  enableIpConnect: 'Standard',
  enableShareableLink: 'Standard',
  enableTunneling: 'Standard',
  enableSessionRecording: 'Premium',
  enablePrivateOnlyBastion: 'Premium',
} as const

interface BastionProperties extends Partial<Record<keyof typeof FEATURES, boolean>> {
  dnsName?: string
  scaleUnits: number
  publicUri?: string | undefined
  ipConfigurations?: Child<IpConfigurationProperties>[]
}

const evidence = [providerDocs('bastion_host')]

const rules = defineRules(NETWORK, 'bastionHosts', {
  'bastion-feature-needs-sku': {
    summary: 'A Bastion host asks for a feature, or a number of scale units, that its SKU lacks.',
    evidence,
  },
  'bastion-sku-downgrade': {
    summary: "A Bastion host's SKU is lowered.",
    evidence,
    wayOut: 'Replace the host.',
  },
  'bastion-second-in-network': {
    summary: 'A virtual network gets a second Bastion host.',
  },
})

function shapeBastion({ cloud, resource: { sku, location, properties }, previous }: Write<BastionProperties>): void {
  const kept = same(previous?.sku?.name, 'Developer') ? undefined : previous?.properties.dnsName
  properties.dnsName = same(sku?.name, 'Developer')
    ? `omnibrain.${location}.bastionglobal.azure.com`
    : (kept ?? `bst-${cloud.random.guid()}.bastion.azure.com`)
  delete properties.publicUri
}

function checkBastion({ cloud, resource: { id, sku, properties }, previous }: Write<BastionProperties>): void {
  for (const [feature, needed] of Object.entries(FEATURES)) {
    if (!properties[feature as keyof typeof FEATURES] || !isDowngrade(SKUS, needed, sku?.name)) continue
    cloud.refuse(
      rules['bastion-feature-needs-sku'],
      `The property ${feature} of Bastion host ${id} needs the ${needed} SKU.`,
    )
  }
  const mostUnits = isDowngrade(SKUS, 'Standard', sku?.name) ? 2 : 50
  if (!same(sku?.name, 'Developer') && !isBetween(properties.scaleUnits, 2, mostUnits)) {
    cloud.refuse(
      rules['bastion-feature-needs-sku'],
      `Bastion host ${id} cannot have ${properties.scaleUnits} scale units in its SKU.`,
    )
  }
  if (isDowngrade(SKUS, previous?.sku?.name, sku?.name)) {
    cloud.refuse(
      rules['bastion-sku-downgrade'],
      `Bastion host ${id} cannot be downgraded from ${previous?.sku?.name} to ${sku?.name}.`,
    )
  }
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
    defineType<BastionProperties>({
      type: BASTION,
      inline: { ipConfigurations: { segment: 'bastionHostIpConfigurations' } },
      defaults: { sku: { name: 'Basic' }, properties: { scaleUnits: 2 } },
      shape: shapeBastion,
      check: checkBastion,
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
    ...zoneRules(BASTION),
    generalRules({ type: BASTION, sameRegion: ['properties.virtualNetwork.id'] }),
    defineType<IpConfigurationProperties>({
      type: IP_CONFIGURATION,
      defaults: { properties: { privateIPAllocationMethod: 'Dynamic' } },
      check(write: Write<IpConfigurationProperties>): void {
        // The portal and the documentation ask for a /26, yet the provider's tests against Azure all use a /27.
        checkReservedSubnet(write, write.resource.properties.subnet?.id, 'AzureBastionSubnet', 27)
        checkStandardAddress(write, write.resource.properties)
      },
    }),
    generalRules({ type: IP_CONFIGURATION, required: ['properties.subnet.id'], sameRegion: IN_OWN_REGION }),
    exclusive<IpConfigurationProperties>({
      type: IP_CONFIGURATION,
      rule: rules['bastion-second-in-network'],
      claims: ({ properties }) => [properties.subnet?.id],
      message: ({ properties }, rival) =>
        `Only one Bastion host is allowed in a virtual network. Subnet ${properties.subnet?.id} is used by ${rival.id}.`,
    }),
  ],
}
