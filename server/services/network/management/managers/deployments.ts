// A commit fixes the configurations of one kind for some regions. Later edits show only after the next commit.

import isEqual from 'fast-deep-equal'
import type { Call, Cloud, Removal, Resource, Service } from '../../../../arm/door.ts'
import {
  compactRegion,
  defineRules,
  extendType,
  findRegion,
  idOf,
  isWithin,
  providerDocs,
  referencesOf,
  same,
  topLevelOf,
} from '../../../../arm/door.ts'
import { type Answer, ok } from '../../../../common/http.ts'
import { textIn, textsIn } from '../../actions.ts'
import { parentIdOf } from '../../links.ts'
import { NETWORK } from '../../rules.ts'
import { VIRTUAL_NETWORK } from '../../subnets.ts'
import { isOneOf } from '../../values.ts'
import { DEPLOYABLE_TYPES } from './configurations.ts'
import { CONFIGURATION_KINDS, MANAGER, NETWORK_GROUP, STATIC_MEMBER } from './managers.ts'

/** A connectivity configuration or a rule, as it was at the commit. */
interface ActiveItem {
  readonly id: string
  readonly kind: string | undefined
  readonly properties: object
  readonly groupIds: string[]
}

interface Deployment {
  readonly region: string
  readonly deploymentType: string
  readonly commitTime: string
  configurationIds: string[]
  items: ActiveItem[]
}

interface ManagerState {
  deployments: Deployment[]
}

const rules = defineRules(NETWORK, 'networkManagers', {
  'manager-commit-invalid': {
    summary:
      "A commit names an unknown region or kind, or a configuration that is not one of the manager's of that kind.",
  },
  'manager-delete-deployed': {
    summary: 'A manager, or a group, configuration or rule that is deployed, is deleted without force.',
    types: 'networkManagers*',
    evidence: [providerDocs('network_manager_routing_rule')],
    wayOut: 'Commit without the configuration first, or pass force=true, as the provider does.',
  },
})

function deploymentsOf(cloud: Cloud, managerId: string): Deployment[] {
  return cloud.hidden<ManagerState>(managerId).deployments ?? []
}

function setDeployments(cloud: Cloud, managerId: string, deployments: Deployment[]): void {
  cloud.update<unknown, ManagerState>(managerId, (_, hidden) => {
    hidden.deployments = deployments.filter(({ configurationIds }) => configurationIds.length > 0)
  })
}

function activeItems(cloud: Cloud, configuration: Resource): ActiveItem[] {
  const item = ({ id, kind, properties }: Resource, scoped: Resource): ActiveItem => {
    const groupIds = referencesOf(scoped).flatMap(({ path, target }) =>
      path.endsWith('.networkGroupId') ? target : [],
    )
    return { id, kind, properties, groupIds }
  }
  if (configuration.properties.connectivityTopology) return [item(configuration, configuration)]
  return cloud
    .children(configuration.id, 'ruleCollections')
    .flatMap((collection) => cloud.children(collection.id, 'rules').map((rule) => item(rule, collection)))
}

function commit({ cloud, request, id, accepted }: Call): Answer {
  const body = request.json()
  const [deploymentType = '', segment] =
    [...CONFIGURATION_KINDS].find(([kind]) => same(kind, textIn(body, 'commitType'))) ?? []
  const targetLocations = [...new Set(textsIn(body, 'targetLocations').map(compactRegion))]
  const configurationIds = textsIn(body, 'configurationIds')
  if (!segment || targetLocations.length === 0 || !targetLocations.every(findRegion)) {
    cloud.refuse(rules['manager-commit-invalid'], 'A commit must have a valid commitType and valid targetLocations.')
  }
  const items = configurationIds.flatMap((configurationId) => {
    const configuration = cloud.get(configurationId)
    if (configuration && same(configuration.id, `${id.id}/${segment}/${configuration.name}`)) {
      return activeItems(cloud, configuration)
    }
    cloud.refuse(
      rules['manager-commit-invalid'],
      `${configurationId} is not a ${deploymentType} configuration of network manager ${id.id}.`,
    )
    return []
  })
  const commitTime = cloud.clock.isoNow()
  setDeployments(cloud, id.key, [
    ...deploymentsOf(cloud, id.key).filter(
      (old) => old.deploymentType !== deploymentType || !targetLocations.includes(old.region),
    ),
    ...targetLocations.map((region) => ({ region, deploymentType, commitTime, configurationIds, items })),
  ])
  const commitId = `${id.id}/commit/${cloud.random.guid()}`
  return { ...accepted(), body: { configurationIds, targetLocations, commitType: deploymentType, commitId } }
}

/** An empty filter lets everything through. */
function matching(all: Deployment[], regions: string[], kinds: string[]): Deployment[] {
  const passes = (value: string, filter: string[]): boolean => filter.length === 0 || isOneOf(value, filter)
  return all.filter(
    ({ region, deploymentType }) => passes(region, regions.map(compactRegion)) && passes(deploymentType, kinds),
  )
}

function listStatus({ cloud, request, id }: Call): Answer {
  const body = request.json()
  const found = matching(deploymentsOf(cloud, id.key), textsIn(body, 'regions'), textsIn(body, 'deploymentTypes'))
  return ok({
    value: found.map(({ items: _, ...status }) => ({ ...status, deploymentStatus: 'Deployed', errorMessage: '' })),
  })
}

function itemView({ groupIds, ...item }: ActiveItem): object {
  return { ...item, [item.kind ? 'ruleGroups' : 'configurationGroups']: groupIds.map((id) => ({ id })) }
}

function listActive({ cloud, request, id }: Call, kind: string): Answer {
  const found = matching(deploymentsOf(cloud, id.key), textsIn(request.json(), 'regions'), [kind])
  return ok({
    value: found.flatMap(({ items, region, commitTime }) =>
      items.map((item) => ({ ...itemView(item), region, commitTime })),
    ),
  })
}

/** What is deployed to the groups of which a network is a static member. */
function listEffective({ cloud, resource }: Call, kind: string): Answer {
  const groupIds = cloud.referrers(resource.id, STATIC_MEMBER).map(({ source }) => parentIdOf(source))
  const managerIds = new Set(groupIds.map((groupId) => topLevelOf(idOf(groupId)).key))
  const items = [...managerIds]
    .flatMap((managerId) => matching(deploymentsOf(cloud, managerId), [resource.location ?? ''], [kind]))
    .flatMap((deployment) => deployment.items)
  return ok({
    value: items.filter((item) => item.groupIds.some((groupId) => isOneOf(groupId, groupIds))).map(itemView),
  })
}

/** A forced delete first takes the resource out of every deployment. */
function withdraw({ cloud, id, cause }: Removal): void {
  if (cause !== 'request') return
  const managerId = topLevelOf(id).key
  const before = deploymentsOf(cloud, managerId)
  const stays = (other: string): boolean => !isWithin(other, id.key)
  const after = before.map((deployment) => ({
    ...deployment,
    configurationIds: deployment.configurationIds.filter(stays),
    items: deployment.items
      .filter((item) => stays(item.id))
      .map((item) => ({ ...item, groupIds: item.groupIds.filter(stays) })),
  }))
  if (isEqual(before, after)) return
  if (!same(cloud.request?.parameter('force'), 'true')) {
    cloud.refuse(
      rules['manager-delete-deployed'],
      `${id.id} cannot be deleted while it is part of a deployed configuration.`,
    )
  }
  setDeployments(cloud, managerId, after)
}

export const deployments: Service = {
  rules: [rules],
  types: [
    extendType({
      type: MANAGER,
      endpoints: {
        'POST commit': commit,
        'POST listDeploymentStatus': listStatus,
        'POST listActiveConnectivityConfigurations': (call: Call): Answer => listActive(call, 'Connectivity'),
        'POST listActiveSecurityAdminRules': (call: Call): Answer => listActive(call, 'SecurityAdmin'),
      },
    }),
    extendType({
      type: VIRTUAL_NETWORK,
      endpoints: {
        'POST listNetworkManagerEffectiveConnectivityConfigurations': (call: Call): Answer =>
          listEffective(call, 'Connectivity'),
        'POST listNetworkManagerEffectiveSecurityAdminRules': (call: Call): Answer =>
          listEffective(call, 'SecurityAdmin'),
      },
    }),
    ...[MANAGER, NETWORK_GROUP, ...DEPLOYABLE_TYPES].map((type) => extendType({ type, beforeRemove: withdraw })),
  ],
}
