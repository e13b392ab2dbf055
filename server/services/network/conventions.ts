import type { Cloud } from '../../arm/cloud.ts'
import { ArmError, errorBody } from '../../arm/errors.ts'
import type { Reference } from '../../arm/references.ts'
import type { Service, Write } from '../../arm/service.ts'
import { defineRule, type Rule } from '../../behaviours/rules.ts'

export const danglingReference = defineRule({
  name: 'network-dangling-reference',
  summary: 'A resource refers to one that does not exist.',
  types: ['Microsoft.Network/*'],
  status: 400,
  code: 'InvalidResourceReference',
  basis: 'recorded',
  evidence: ['https://github.com/hashicorp/terraform-provider-azurerm/issues/6340'],
})

export function refuseDangling({ source, target }: Reference, cloud: Cloud, rule: Rule = danglingReference): void {
  cloud.refuse(
    rule,
    `Resource ${target} referenced by resource ${source.id} was not found. Please make sure that the referenced resource exists, and that both resources are in the same region.`,
  )
}

export function networkEnvelope(error: ArmError): unknown {
  return { error: { ...errorBody(error), details: error.extras.details ?? [] } }
}

/** The habits of the main Network service. DNS, Traffic Manager and Front Door share its namespace, and set their own. */
export const networkConventions: Service = {
  conventions: {
    'Microsoft.Network': {
      envelope: networkEnvelope,
      malformed: (reason: string, problem: string): ArmError =>
        new ArmError(400, 'InvalidRequestFormat', 'Cannot parse the request.', {
          details: [
            { code: problem === 'duplicateName' ? 'DuplicateResourceName' : 'InvalidJson', message: `${reason}.` },
          ],
        }),
      missingReference: refuseDangling,
      etag: { format: (version: string): string => `W/"${version}"`, inBody: true },
      busyStates: { create: 'Updating', update: 'Updating', patch: 'Updating', remove: 'Deleting' },
      answersBusy: true,
      removedStatus: 204,
    },
  },
  shapeEvery({ cloud, id, resource }: Write): void {
    if (id.namespace !== 'Microsoft.Network') return
    if (cloud.core.types.get(id.type).propertyFields(id.name)?.has('resourceguid')) {
      resource.properties.resourceGuid ??= cloud.random.guid()
    }
  },
}
