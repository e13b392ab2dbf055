import { type Cloud, defineRules, providerIssue, type Resource } from '../../arm/door.ts'
import { isDelegatedTo, networkIdOf, type SubnetProperties } from '../network/subnets.ts'
import { ENVIRONMENT, SITE, SLOT } from './conventions.ts'
import { INVALID_BECAUSE, WEB_RULES } from './errors.ts'

export const subnetRules = defineRules(WEB_RULES, [SITE, SLOT, ENVIRONMENT], {
  'web-subnet-not-delegated': {
    summary: 'The subnet of an app or an App Service Environment is not delegated to it.',
    template: 'Subnet {0} in VNET {1} is missing a delegation to {2}. Please add the delegation and try again.',
    basis: 'reported',
    evidence: [
      'https://github.com/Azure/terraform-azurerm-vnet/issues/46',
      'https://github.com/Azure/azure-quickstart-templates/issues/8813',
      providerIssue(7642),
    ],
    wayOut: 'Add a delegation block for the service that the message names to the subnet.',
  },
  'web-subnet-in-other-region': {
    ...INVALID_BECAUSE,
    summary: 'The subnet of an app or an App Service Environment lies in another region.',
    evidence: ['https://github.com/Azure/azure-cli/issues/10664'],
  },
})

/** A subnet that the emulator does not hold is taken to be right. */
export function checkDelegatedSubnet(cloud: Cloud, user: Resource<unknown>, subnetId: string, service: string): void {
  const subnet = cloud.get<SubnetProperties>(subnetId)
  const network = cloud.get(networkIdOf(subnetId))
  if (!subnet || !network) return
  if (network.location !== user.location) {
    cloud.refuse(subnetRules['web-subnet-in-other-region'], [
      'Location',
      `Virtual network ${network.name} and ${user.name} must be in the same region.`,
    ])
  }
  if (!isDelegatedTo(subnet, service))
    cloud.refuse(subnetRules['web-subnet-not-delegated'], [subnet.name, network.name, service])
}
