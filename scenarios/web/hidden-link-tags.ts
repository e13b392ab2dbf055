import { idOf, providerIssue, same } from '../../server/arm/door.ts'
import type { Answer } from '../../server/common/http.ts'
import { resourcesIn } from '../../server/scenario-engine/answers.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { APP_TYPES, hiddenOf } from '../../server/services/web/apps/model.ts'

const COMPONENT = 'Microsoft.Insights/components'

export const hiddenLinkTags = defineScenario({
  name: 'hidden-link-tags',
  symptom: 'Every plan removes the tags "hidden-link: /app-insights-..." from an app, and they come back.',
  summary: 'Azure tags an app that has Application Insights settings with a link to that component.',
  wayOut: 'List the hidden-link tags in ignore_changes.',
  types: APP_TYPES,
  basis: 'reported',
  evidence: [providerIssue(16569), providerIssue(29166)],
  seenOn: ['4.74.0'],

  onAnswer(answer: Answer, { cloud, fire }: ScenarioContext): void {
    for (const app of resourcesIn(answer, ...APP_TYPES)) {
      const settings = hiddenOf(cloud, app).appsettings ?? {}
      const connection = String(settings.APPLICATIONINSIGHTS_CONNECTION_STRING ?? '')
      const key = String(
        settings.APPINSIGHTS_INSTRUMENTATIONKEY || (/InstrumentationKey=([^;]+)/i.exec(connection)?.[1] ?? ''),
      )
      if (!key || !fire()) continue
      const component = cloud
        .ofType(COMPONENT)
        .find(({ properties }) => same(key, String(properties.InstrumentationKey)))
      app.tags = {
        ...app.tags,
        'hidden-link: /app-insights-conn-string': connection || `InstrumentationKey=${key}`,
        'hidden-link: /app-insights-instrumentation-key': key,
        'hidden-link: /app-insights-resource-id':
          component?.id ?? `${idOf(app.id).group?.id}/providers/${COMPONENT}/${key}`,
      }
    }
  },
})
