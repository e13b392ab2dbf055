import { type OperationPlan, providerFile, resourceNotFound, type Write } from '../../server/arm/door.ts'
import { defineScenario, type ScenarioContext } from '../../server/scenario-engine/scenario.ts'
import { CERTIFICATE } from '../../server/services/web/conventions.ts'

type Context = ScenarioContext<{ seconds: number }>

export const managedCertificateDropsTags = defineScenario<{ seconds: number }>({
  name: 'managed-certificate-drops-tags',
  symptom: 'A new managed certificate has no tags, so older providers plan an update straight after the apply.',
  summary: 'Azure issues the certificate in the background, and does not keep the tags of the request that began it.',
  wayOut: 'Apply again, or use a provider that sends the tags afterwards, as 4.74.0 does.',
  types: [CERTIFICATE],
  basis: 'reported',
  evidence: [providerFile('internal/services/web/app_service_managed_certificate_resource.go')],
  enabledByDefault: true,
  parameters: { seconds: { default: 0, description: 'How long the new certificate answers 404' } },

  onRequest({ cloud, request: { id, isRead }, fire }: Context): undefined {
    if (id && isRead && cloud.operations.unfinishedOn(id.id)?.action === 'create' && fire()) {
      throw resourceNotFound(id)
    }
  },

  onWrite({ resource, previous }: Write, { fire }: Context): void {
    const hasTags = Object.keys(resource.tags ?? {}).length > 0
    if (!previous && resource.properties.canonicalName && hasTags && fire()) delete resource.tags
  },

  onOperation(plan: OperationPlan, { params, fire }: Context): void {
    if (plan.action !== 'create' || !plan.resource?.properties.canonicalName || params.seconds === 0 || !fire()) return
    Object.assign(plan, { status: 202, polling: 'location', durationMs: params.seconds * 1000 })
  },
})
