// The functions of a function app. No code runs.

import type { Cloud, Resource, Service, Write } from '../../../arm/door.ts'
import { defineRules, defineType, extendType, idOf, same } from '../../../arm/door.ts'
import { type Answer, answer } from '../../../common/http.ts'
import { isObject, itemsAt, type JsonObject, textAt } from '../../../common/json.ts'
import { WEB_RULES } from '../errors.ts'
import { presentLocation } from '../views.ts'
import { APP_TYPES, type App, type AppProperties, appOf, fullName, isFunctionApp } from './model.ts'

const HOSTED = APP_TYPES.flatMap((type) => [`${type}/functions`, `${type}/host`])

const rules = defineRules(WEB_RULES, HOSTED, {
  'web-not-a-function-app': {
    summary: 'Functions or host keys are asked of an app that is not a function app.',
    template: 'Site {0} is not a function app.',
  },
})

export function requireHost(cloud: Cloud, app: App): void {
  if (!isFunctionApp(app)) cloud.refuse(rules['web-not-a-function-app'], [app.name])
}

export function bindingOf({ properties }: Resource, type: string): JsonObject | undefined {
  const bindings = itemsAt(properties, 'config.bindings').filter(isObject)
  return bindings.find((binding) => same(textAt(binding, 'type'), type))
}

function presentFunction(view: Resource, cloud: Cloud): void {
  const app = appOf(cloud, idOf(view.id))
  const { name, properties } = view
  const host = `https://${app.properties.defaultHostName}`
  const folder = `${host}/admin/vfs/site/wwwroot/${name}/`
  const trigger = bindingOf(view, 'httpTrigger')
  Object.assign(properties, {
    name,
    function_app_id: app.id,
    href: `${host}/admin/functions/${name}`,
    script_root_path_href: folder,
    script_href: `${folder}${cloud.hidden(view.id).script ?? ''}`,
    config_href: `${folder}function.json`,
    test_data_href: `${host}/admin/vfs/data/Functions/sampledata/${name}.dat`,
    invoke_url_template: trigger ? `${host}/api/${String(trigger.route ?? name).toLowerCase()}` : null,
  })
  view.name = `${fullName(app, '/')}/${name}`
  presentLocation(view, cloud)
}

export const functions: Service = {
  rules: [rules],
  types: APP_TYPES.flatMap((type) => [
    extendType<AppProperties>({
      type,
      endpoints: {
        'POST host/default/sync': (): Answer => answer(204),
        'POST syncfunctiontriggers': (): Answer => answer(204),
      },
    }),
    defineType({
      type: `${type}/functions`,
      conventions: { statuses: { create: 201, update: 201, remove: 204, removeMissing: 404 } },
      defaults: { properties: { isDisabled: false, test_data: '' } },
      secrets: ['properties.files'],
      shape({ resource: { properties }, hidden }: Write): void {
        // No code runs here, so only the name of the script is kept.
        hidden.script = Object.keys((properties.files ?? {}) as JsonObject)[0] ?? hidden.script
        delete properties.files
      },
      check: ({ cloud, id }: Write): void => requireHost(cloud, appOf(cloud, id)),
      present: presentFunction,
    }),
  ]),
}
