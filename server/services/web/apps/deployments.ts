// Deployments of content. A package is accepted and recorded; no code runs.
import { type Cloud, defineType, type Resource, type Service } from '../../../arm/door.ts'
import { type Answer, ok } from '../../../common/http.ts'
import type { JsonObject } from '../../../common/json.ts'
import { cannotFind } from '../errors.ts'
import { partView, presentLocation } from '../views.ts'
import { APP_TYPES, type App, type AppCall, appEndpoints } from './model.ts'

const [FAILED, SUCCEEDED] = [3, 4]
const KEPT_DEPLOYMENTS = 10

/** Newest first. */
export function deploymentsOf(cloud: Cloud, app: App): Resource[] {
  return cloud.children(app.id, 'deployments').reverse()
}

export function recordDeployment(cloud: Cloud, app: App, deployer: string, failure?: string): JsonObject {
  for (const [index, older] of deploymentsOf(cloud, app).entries()) {
    if (index >= KEPT_DEPLOYMENTS - 1) cloud.remove(older.id)
    else if (!failure && older.properties.active)
      cloud.update(older.id, ({ properties }) => Object.assign(properties, { active: false }))
  }
  const [id, time] = [cloud.random.guid(), cloud.clock.isoNow()]
  const outcome = { status: failure ? FAILED : SUCCEEDED, status_text: failure ?? '', complete: true, active: !failure }
  const times = { received_time: time, start_time: time, end_time: time }
  const properties = { id, ...outcome, deployer, author: 'N/A', message: deployer, ...times, site_name: app.name }
  return cloud.put(`${app.id}/deployments/${id}`, { properties }).properties
}

function deployByLink(call: AppCall): Answer {
  const { cloud, resource, params } = call
  if (!/^(one|ms|zip)deploy$/i.test(params.method ?? '')) throw cannotFind('extension', params.method ?? '')
  const view = partView(resource, `extensions/${params.method}`, {
    ...recordDeployment(cloud, resource, 'OneDeploy'),
    provisioningState: 'Succeeded',
  })
  return { ...call.accepted(view), body: view }
}

function readLatest({ cloud, resource, params }: AppCall): Answer {
  const [latest] = deploymentsOf(cloud, resource)
  if (!latest) throw cannotFind('deployment', params.method ?? '')
  return ok(partView(resource, `extensions/${params.method}`, { ...latest.properties, provisioningState: 'Succeeded' }))
}

function readStatus({ cloud, resource, params: { id = '' } }: AppCall): Answer {
  const deployment = cloud.get(`${resource.id}/deployments/${id}`)
  if (!deployment) throw cannotFind('deployment', id)
  const status = deployment.properties.status === SUCCEEDED ? 'RuntimeSuccessful' : 'BuildFailed'
  return ok(partView(resource, `deploymentStatus/${id}`, { deploymentId: id, status, numberOfInstancesInProgress: 0 }))
}

export const deployments: Service = {
  types: [
    ...APP_TYPES.flatMap((type) => [
      defineType({ type: `${type}/deployments`, present: presentLocation }),
      defineType({ type: `${type}/extensions` }),
    ]),
    ...appEndpoints({
      'PUT extensions/{method}': deployByLink,
      'GET extensions/{method}': readLatest,
      'GET deploymentStatus/{id}': readStatus,
    }),
  ],
}
