import type { Cloud } from '../../arm/cloud.ts'
import { same } from '../../arm/ids.ts'
import { defineRules } from '../../arm/rules/rule.ts'
import type { Call, Removal, Resource, Service, Write } from '../../arm/service.ts'
import { type Answer, ok } from '../../common/http.ts'
import { planNewerBackgroundWrite, SECRETS_WITHHELD_FROM } from './conventions.ts'
import { defineEntity, displayNameKey } from './entity.ts'
import { type KeyVaultSource, readKeyVaultSecret } from './key-vault.ts'
import { containerIdOf } from './scope.ts'
import { NAMED_VALUE, refuseWhileUsed, usersOf } from './usage.ts'
import { refuseField, VALIDATION, validationRules } from './validation.ts'

export interface NamedValue {
  displayName?: string
  value?: string | undefined
  secret?: boolean
  keyVault?: KeyVaultSource
}

const rules = defineRules(VALIDATION, 'namedValues', {
  'apim-named-value-delete-in-use': {
    summary: 'A named value is deleted while a policy or a back end refers to it.',
    basis: 'reported',
    evidence: [
      'https://github.com/hashicorp/terraform-provider-azurerm/issues/17080',
      'https://github.com/Azure/apiops/issues/326',
    ],
    wayOut: 'Make the policy depend on the named value, so that Terraform destroys the policy first.',
  },
})

/** The named value that `{{displayName}}` means for a scope. A workspace sees only its own. */
export function findNamedValue(cloud: Cloud, scopeId: string, displayName: string): Resource<NamedValue> | undefined {
  return cloud
    .lookup<NamedValue>(displayNameKey(scopeId, 'namedValues', displayName))
    .find(({ id }) => same(containerIdOf(id), containerIdOf(scopeId)))
}

/** The real value behind `{{displayName}}`, secret or not. */
export function namedValueOf(cloud: Cloud, scopeId: string, displayName: string): string | undefined {
  return findNamedValue(cloud, scopeId, displayName)?.properties.value
}

function shape({ cloud, id, resource: { properties } }: Write<NamedValue>): void {
  const refuse = (field: string, message: string): void =>
    refuseField(cloud, validationRules['apim-invalid-field'], field, message)
  if (!/^[\w.-]*$/.test(properties.displayName ?? '')) {
    refuse('displayName', 'A name may contain only letters, digits, period, dash and underscore.')
  }
  if (properties.keyVault?.secretIdentifier)
    properties.value = readKeyVaultSecret(cloud, id.id, properties.keyVault)?.value
  else if (!properties.value?.trim()) refuse('value', 'Either Value or Keyvault must be provided.')
}

/** Azure rewrites the references when a named value gets another display name. */
function followRename({ cloud, id, resource, previous }: Write<NamedValue>): void {
  const [before, after] = [previous?.properties.displayName, resource.properties.displayName]
  if (!before || before === after) return
  const rename = (whole: string, name: string): string => (same(name, before) ? `{{${after}}}` : whole)
  for (const { id: userId } of usersOf(cloud, id.id, 'namedValues', before)) {
    cloud.update(userId, (user) => {
      user.properties = JSON.parse(JSON.stringify(user.properties).replace(NAMED_VALUE, rename))
    })
  }
}

/** Before api-version 2019-12-01 they were called properties. */
const OLD_PATH = /(\/Microsoft\.ApiManagement\/service\/[^/]+\/)properties(?=\/|$)/i

export const namedValues: Service = {
  rules: [rules],
  aliases: [{ paths: OLD_PATH, resolve: (path: string): string => path.replace(OLD_PATH, '$1namedValues') }],
  types: defineEntity<NamedValue>({
    path: 'namedValues',
    inWorkspaces: true,
    required: ['displayName'],
    maxLengths: { displayName: 256, value: 4096 },
    uniqueAs: 'NamedValue',
    defaults: { properties: { secret: false } },
    secrets: ['properties.value'],
    shape,
    effects: followRename,
    afterRemove(removal: Removal<NamedValue>): void {
      refuseWhileUsed(
        removal,
        'namedValues',
        'Property',
        rules['apim-named-value-delete-in-use'],
        removal.resource.properties.displayName,
      )
    },
    planOperation: planNewerBackgroundWrite,
    present({ properties }: Resource<NamedValue>, { request }: Cloud): void {
      const isOldVersion = request?.apiVersion.isBefore(SECRETS_WITHHELD_FROM)
      if ((properties.secret || properties.keyVault) && !isOldVersion) delete properties.value
    },
    endpoints: {
      'POST listValue': ({ resource }: Call<NamedValue>): Answer => ok({ value: resource.properties.value }),
      'POST refreshSecret'({ cloud, id, resource }: Call<NamedValue>): Answer {
        cloud.put(id.id, resource)
        return ok(cloud.view(id.key))
      },
    },
  }),
}
