// A small service over catalogued types, so that the engine's tests do not depend on the real ones.

import { defineRules } from '../../server/arm/rules/rule.ts'
import { defineType } from '../../server/arm/service.ts'
import { ok } from '../../server/common/http.ts'
import { networkConventions } from '../../server/services/network/conventions.ts'
import { resourceServices } from '../../server/services/resources/index.ts'
import { backReferences } from '../../server/services/shared/relations.ts'
import { idOf, startAzure } from './azure.ts'

const rules = defineRules({ basis: 'synthetic' }, [], {
  'toy-in-use': {
    summary: '',
    types: 'Microsoft.Network/routeTables',
    inUse: true,
    code: 'InUse',
    message: 'Used by {users}.',
  },
  'toy-late': { summary: '', code: 'Late', extras: { async: true } },
})

const toys = {
  rules: [rules],
  types: [
    defineType({
      type: 'Microsoft.Network/virtualNetworks',
      inline: { subnets: {}, virtualNetworkPeerings: { keepWhenOmitted: true } },
      defaults: { properties: { enableDdosProtection: false } },
      check: ({ cloud, resource }) => resource.tags?.late && cloud.refuse(rules['toy-late'], 'Too late.'),
      endpoints: {
        'POST echo/{word}': ({ params, resource }) => ok({ word: params.word, name: resource.name }),
        'POST report': ({ accepted }) => accepted({ done: true }),
      },
    }),
    defineType({
      type: 'Microsoft.Network/routeTables',
      secrets: ['properties.note'],
      present: (view, cloud) => {
        view.properties.subnets = backReferences(cloud, view.id)
      },
    }),
  ],
}

export const NETWORK = idOf('Microsoft.Network/virtualNetworks/Hub')
export const TABLE = idOf('Microsoft.Network/routeTables/routes')
export const subnet = (name, properties = {}) => ({ name, properties })

export const startToyAzure = (t, options = {}, scenarios = []) =>
  startAzure(t, options, { services: [...resourceServices, networkConventions, toys], scenarios })
