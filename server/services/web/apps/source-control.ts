import { type Cloud, defineType, extendType, type Service, type Write } from '../../../arm/door.ts'
import { type Answer, ok } from '../../../common/http.ts'
import type { JsonObject } from '../../../common/json.ts'
import { partView } from '../views.ts'
import { APP_TYPES, type App, type AppCall, type AppProperties, appOf, productionOf, scmHostOf } from './model.ts'

const SWITCHES = {
  isManualIntegration: false,
  isGitHubAction: false,
  deploymentRollbackEnabled: false,
  isMercurial: false,
  provisioningState: 'Succeeded',
}

function scmTypeOf(app: App, { repoUrl, isManualIntegration, isMercurial, isGitHubAction }: JsonObject): string {
  const url = String(repoUrl ?? '')
  if (!url) return 'None'
  if (url.toLowerCase().includes(scmHostOf(app))) return 'LocalGit'
  if (isGitHubAction) return 'GitHubAction'
  if (!isManualIntegration && /github\.com/i.test(url)) return 'GitHub'
  if (!isManualIntegration && /bitbucket\.org/i.test(url)) return isMercurial ? 'BitbucketHg' : 'BitbucketGit'
  if (!isManualIntegration && /dev\.azure\.com|visualstudio\.com/i.test(url)) return 'VSO'
  return isMercurial ? 'ExternalHg' : 'ExternalGit'
}

function setScmType(cloud: Cloud, appId: string, scmType: string): void {
  cloud.update<AppProperties>(appId, ({ properties }) => Object.assign(properties.siteConfig, { scmType }))
}

/** Every app has this child. Local Git is the app's own repository. */
function read({ cloud, resource }: AppCall): Answer {
  const own = resource.properties.siteConfig.scmType === 'LocalGit' ? `https://${scmHostOf(resource)}` : null
  const properties = cloud.get(`${resource.id}/sourcecontrols/web`)?.properties ?? { repoUrl: own, ...SWITCHES }
  const view = partView(resource, 'sourcecontrols/web', properties)
  return ok({ ...view, name: productionOf(cloud, resource).name, type: 'Microsoft.Web/sites/sourcecontrols' })
}

export const sourceControl: Service = {
  types: APP_TYPES.flatMap((type) => [
    defineType({
      type: `${type}/sourcecontrols`,
      conventions: { statuses: { create: 201, remove: 200, removeMissing: 200 } },
      defaults: { properties: SWITCHES },
      shape({ resource: { properties } }: Write): void {
        if (properties.gitHubActionConfiguration) properties.isGitHubAction = true
        if (properties.repoUrl) properties.branch ||= 'master'
      },
      effects({ cloud, id, resource }: Write): void {
        const app = appOf(cloud, id)
        setScmType(cloud, app.id, scmTypeOf(app, resource.properties))
      },
    }),
    extendType<AppProperties>({
      type,
      effects({ cloud, resource }: Write<AppProperties>): void {
        if (/^(None|LocalGit)$/.test(resource.properties.siteConfig.scmType))
          cloud.remove(`${resource.id}/sourcecontrols/web`)
      },
      endpoints: {
        'GET sourcecontrols/web': read,
        'PATCH sourcecontrols/web': (call: AppCall): Answer => {
          const id = `${call.resource.id}/sourcecontrols/web`
          if (!call.cloud.get(id)) call.cloud.put(id, {})
          return call.standard()
        },
        'DELETE sourcecontrols/web': (call: AppCall): Answer => {
          setScmType(call.cloud, call.id.key, 'None')
          return call.standard()
        },
      },
    }),
  ]),
}
