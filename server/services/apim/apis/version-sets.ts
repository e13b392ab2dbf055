import { defineRules } from '../../../arm/rules/rule.ts'
import type { Removal, Service, Write } from '../../../arm/service.ts'
import { refuseWhileReferenced } from '../../shared/relations.ts'
import { defineEntity } from '../entity.ts'
import { relativeId } from '../scope.ts'
import { refuseField, VALIDATION, validationRules } from '../validation.ts'

const NAME_FIELDS: Record<string, string> = { Header: 'versionHeaderName', Query: 'versionQueryName' }

const rules = defineRules(VALIDATION, 'apiVersionSets', {
  'apim-version-set-in-use': {
    summary: 'A version set is deleted while it still has APIs.',
    basis: 'inferred',
    evidence: [],
  },
})

export const versionSets: Service = {
  rules: [rules],
  types: defineEntity({
    path: 'apiVersionSets',
    inWorkspaces: true,
    required: ['displayName', 'versioningScheme'],
    maxLengths: { displayName: 100, versionHeaderName: 100, versionQueryName: 100 },
    choices: { versioningScheme: ['Segment', 'Query', 'Header'] },
    check({ cloud, resource: { properties } }: Write): void {
      const needed = NAME_FIELDS[String(properties.versioningScheme)]
      if (needed && !properties[needed])
        refuseField(cloud, validationRules['apim-invalid-field'], needed, `'${needed}' must not be empty.`)
    },
    afterRemove(removal: Removal): void {
      if (removal.cause !== 'request') return
      const message = (users: string[]): string => `The version set is used by ${users.map(relativeId).join(', ')}.`
      refuseWhileReferenced(removal, rules['apim-version-set-in-use'], message)
    },
  }),
}
