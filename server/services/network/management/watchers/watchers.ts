import type { ArmRequest, Cloud, Resource, Service } from '../../../../arm/door.ts'
import { claimKey, defineRules, findRegion, idOf, same, topLevelOf } from '../../../../arm/door.ts'
import { networkType } from '../../network-type.ts'
import { NETWORK } from '../../rules.ts'

export const WATCHER = 'Microsoft.Network/networkWatchers'

/** The ID that Azure gives the watcher which it makes by itself for a region. */
const AUTOMATIC_ID =
  /\/resourcegroups\/networkwatcherrg\/providers\/microsoft\.network\/networkwatchers\/networkwatcher_(\w+)$/

const rules = defineRules(NETWORK, 'networkWatchers', {
  'watcher-second-in-region': {
    summary: 'A subscription gets a second network watcher in one region.',
    unique: ({ id, location }: Resource): string[] => [`${idOf(id).subscription}:${location}`],
    code: 'NetworkWatcherCountLimitReached',
    message: 'Cannot create more than 1 network watchers for this subscription in this region.',
    evidence: ['https://github.com/Azure/azure-cli/issues/15796'],
    wayOut: 'Read the existing watcher with a data source.',
  },
})

/**
 * Azure makes a region's watcher with the first network there, which may be older than anything that the emulator holds.
 * So it is taken to exist once something uses it, unless the configuration manages it.
 */
function assumeAutomaticWatcher(request: ArmRequest, cloud: Cloud): void {
  if (!same(request.id?.group?.name, 'NetworkWatcherRG') || !request.id || request.method === 'DELETE') return
  const { key, group, subscription } = topLevelOf(request.id)
  const location = AUTOMATIC_ID.exec(key)?.[1]
  if (!group || !location || !findRegion(location) || cloud.get(key)) return
  const isOwnGroup = cloud.get(group.key) !== undefined && !cloud.hidden(group.key).isAutomatic
  const isAboutWatcher = request.id.key === key && !request.collection
  if (isAboutWatcher && (isOwnGroup || !request.isRead)) return
  if (cloud.count(claimKey(rules['watcher-second-in-region'], WATCHER, `${subscription}:${location}`)) > 0) return
  const groupId = `/subscriptions/${subscription}/resourceGroups/NetworkWatcherRG`
  if (!cloud.get(groupId)) cloud.put(groupId, { location }, { isAutomatic: true })
  cloud.assume(cloud.put(`${groupId}/providers/${WATCHER}/NetworkWatcher_${location}`, { location }).id)
}

export const watchers: Service = {
  rules: [rules],
  guard: assumeAutomaticWatcher,
  types: [
    networkType({
      type: WATCHER,
      conventions: { answersBusy: false, polling: { create: 'asyncOperation', update: 'asyncOperation' } },
      defaults: { properties: { runningOperationIds: [] } },
    }),
  ],
}
