import { defineRules, regionOf, type Service, type Write } from '../../../../arm/door.ts'
import { setsState } from '../../actions.ts'
import { networkType } from '../../network-type.ts'
import { NETWORK } from '../../rules.ts'
import { WATCHER } from './watchers.ts'

interface MonitorProperties {
  source?: object
  endpoints?: { name?: string }[]
  testConfigurations?: { name?: string }[]
  testGroups?: { name?: string; sources?: string[]; destinations?: string[]; testConfigurations?: string[] }[]
  connectionMonitorType?: string
  startTime?: string
}

const rules = defineRules(NETWORK, 'networkWatchers/connectionMonitors', {
  'connection-monitor-unknown-name': {
    summary: 'A test group names an endpoint or a test configuration that its monitor lacks.',
    forbids: findUnknownName,
    message: 'Test group {found.group} refers to {found.name}, which is not defined in {id}.',
  },
})

function shapeMonitor({ cloud, resource }: Write<MonitorProperties>): void {
  const { properties } = resource
  resource.location ??= regionOf(cloud, resource.id)
  properties.connectionMonitorType = properties.source ? 'SingleSourceDestination' : 'MultiEndpoint'
  properties.startTime ??= cloud.clock.isoNow()
}

function findUnknownName({ resource: { properties } }: Write<MonitorProperties>): object | undefined {
  const missingFrom = (defined: { name?: string }[] = []): ((name: string) => boolean) => {
    const names = new Set(defined.map(({ name }) => name?.toLowerCase()))
    return (name): boolean => !names.has(name.toLowerCase())
  }
  const [isNoEndpoint, isNoTest] = [missingFrom(properties.endpoints), missingFrom(properties.testConfigurations)]
  for (const { name: group, sources = [], destinations = [], testConfigurations = [] } of properties.testGroups ?? []) {
    const name = [...sources, ...destinations].find(isNoEndpoint) ?? testConfigurations.find(isNoTest)
    if (name) return { group, name }
  }
  return undefined
}

export const monitors: Service = {
  rules: [rules],
  types: [
    networkType<MonitorProperties>({
      type: `${WATCHER}/connectionMonitors`,
      conventions: { answersBusy: true },
      defaults: { properties: { monitoringStatus: 'Running', outputs: [] } },
      shape: shapeMonitor,
      endpoints: {
        'POST stop': setsState('monitoringStatus', 'Stopped'),
        'POST start': setsState('monitoringStatus', 'Running'),
      },
    }),
  ],
}
