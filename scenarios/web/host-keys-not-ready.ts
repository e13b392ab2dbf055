import { same } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { APP_TYPES } from '../../server/services/web/apps/model.ts'
import { webError } from '../../server/services/web/errors.ts'

interface Params {
  seconds: number
  error: string
}

export const hostKeysNotReady = defineScenario<Params>({
  name: 'host-keys-not-ready',
  symptom: 'Reading azurerm_function_app_host_keys seems to hang, or fails with an error "from host runtime".',
  summary:
    'Keys come from the Functions host, which is still starting or is unhealthy. The provider retries in silence.',
  wayOut: "If it does not pass by itself, check the app's storage account and runtime version.",
  types: APP_TYPES.map((type) => `${type}/host`),
  basis: 'reported',
  evidence: [
    'https://github.com/Azure/azure-functions-host/issues/5722',
    'https://github.com/Azure/azure-cli/issues/20892',
  ],
  seenOn: ['4.74.0'],
  parameters: {
    seconds: { default: 10, description: 'How long the host fails, from the first request for its keys' },
    error: {
      default: 'ServiceUnavailable',
      choices: ['ServiceUnavailable', 'InternalServerError'],
      description: "The host's own error",
    },
  },
  sweep: [{ params: { seconds: 1 } }],

  onRequest({ cloud, request, params, recall, remember, fire }: ScenarioContext<Params>): undefined {
    const app = cloud.get(request.id?.parent?.key)
    if (!app || !same(request.segments.at(-1), 'listkeys')) return
    const startedAt = recall<number>(app.id) ?? cloud.clock.now()
    remember(app.id, startedAt)
    if (cloud.clock.now() >= startedAt + params.seconds * 1000 || !fire()) return
    throw webError(400, 'BadRequest', { template: 'Encountered an error ({0}) from host runtime.' }, params.error)
  },
})
