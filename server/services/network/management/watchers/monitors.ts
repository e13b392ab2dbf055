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
  monitoringStatus?: string
  startTime?: string
}

const rules = defineRules(NETWORK, 'networkWatchers/connectionMonitors', {
  'connection-monitor-unknown-name': {
    summary: 'A test group names an endpoint or a test configuration that its monitor lacks.',
  },
})

function shapeMonitor({ cloud, resource }: Write<MonitorProperties>): void {
  const { properties } = resource
  resource.location ??= regionOf(cloud, resource.id)
  properties.connectionMonitorType = properties.source ? 'SingleSourceDestination' : 'MultiEndpoint'
  properties.startTime ??= cloud.clock.isoNow()
}

function checkMonitor({ cloud, resource: { id, properties } }: Write<MonitorProperties>): void {
  const namesOf = (items: { name?: string }[] = []): Set<unknown> =>
    new Set(items.map(({ name }) => name?.toLowerCase()))
  const [endpoints, tests] = [namesOf(properties.endpoints), namesOf(properties.testConfigurations)]
  for (const { name, sources = [], destinations = [], testConfigurations = [] } of properties.testGroups ?? []) {
    const unknown =
      [...sources, ...destinations].find((endpoint) => !endpoints.has(endpoint.toLowerCase())) ??
      testConfigurations.find((test) => !tests.has(test.toLowerCase()))
    if (unknown)
      cloud.refuse(
        rules['connection-monitor-unknown-name'],
        `Test group ${name} refers to ${unknown}, which is not defined in ${id}.`,
      )
  }
}

export const monitors: Service = {
  rules: [rules],
  types: [
    networkType<MonitorProperties>({
      type: `${WATCHER}/connectionMonitors`,
      conventions: { answersBusy: true },
      defaults: { properties: { monitoringStatus: 'Running', outputs: [] } },
      shape: shapeMonitor,
      check: checkMonitor,
      endpoints: {
        'POST stop': setsState('monitoringStatus', 'Stopped'),
        'POST start': setsState('monitoringStatus', 'Running'),
      },
    }),
  ],
}
