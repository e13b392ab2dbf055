import { providerIssue, type Resource, same, type Write } from '../../server/arm/door.ts'
import type { Answer } from '../../server/common/http.ts'
import { resourcesIn } from '../../server/scenario-engine/answers.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { STATIC_SITE } from '../../server/services/web/conventions.ts'
import { refuseProviderChange } from '../../server/services/web/static/sites.ts'

type Context = ScenarioContext<{ provider: string }>

function publication(site: Resource, provider: string): Record<string, string> {
  const home = same(provider, 'DevOps') ? 'https://dev.azure.com/example/sites/_git' : 'https://github.com/example'
  return { provider, repositoryUrl: `${home}/${site.name}`, branch: 'main' }
}

/** A site that a client attached itself is locked without this scenario. */
function countsAsPublished(site: Resource, { recall }: Context): boolean {
  return site.properties.provider === 'None' && !recall(site.id)
}

export const staticSiteProviderLock = defineScenario<{ provider: string }>({
  name: 'static-site-provider-lock',
  symptom: 'Any update of a static site fails with "Cannot change the Provider. Please detach your static site first".',
  summary: 'A pipeline has published the site, which ties it to a provider that every later update must repeat.',
  wayOut: 'Use azurerm_static_web_app, with ignore_changes on repository_url and repository_branch.',
  types: [STATIC_SITE],
  basis: 'reported',
  evidence: [providerIssue(16165)],
  seenOn: ['3.0.2', '3.62.1', '4.74.0'],
  parameters: { provider: { default: 'DevOps', description: 'The deployment provider that published the site' } },

  onWrite({ cloud, method, resource, previous }: Write, context: Context): void {
    if (!previous || !countsAsPublished(previous, context) || !context.fire()) return
    const { properties } = resource
    const isKept = method === 'PATCH' && properties.provider === 'None'
    if (!isKept && !same(String(properties.provider), context.params.provider)) refuseProviderChange(cloud)
    // What the client only repeated is not stored, so that turning the scenario off undoes the publication.
    for (const [field, value] of Object.entries(publication(resource, context.params.provider))) {
      if (same(String(properties[field]), value)) properties[field] = previous.properties[field]
    }
  },

  onAnswer(answer: Answer, context: Context): void {
    const { request, params, remember } = context
    if (request.id && answer.status < 300 && same(request.segments.at(-1), 'detach') && request.method === 'POST') {
      remember(request.id.id, 'detached')
    }
    for (const site of resourcesIn(answer, STATIC_SITE)) {
      if (countsAsPublished(site, context) && context.fire()) {
        Object.assign(site.properties, publication(site, params.provider))
      }
    }
  },
})
