import { type Call, conform, invalidContent, notImplemented } from '../../arm/door.ts'
import { type Answer, ok } from '../../common/http.ts'
import type { AccessPolicy, Vault, VaultProperties } from './items.ts'
import { VAULT } from './rules.ts'

/** The policy that is left when one for the same principal is added to it, removed from it, or replaces it. */
function combine(change: string, held: AccessPolicy | undefined, sent: AccessPolicy): AccessPolicy | undefined {
  if (change === 'replace' || (!held && change === 'add')) return sent
  const permissions = { ...held?.permissions }
  for (const [kind, names] of Object.entries(sent.permissions ?? {})) {
    if (!Array.isArray(names)) throw invalidContent(`The permissions for ${kind} must be an array`)
    const lowered = new Set(names.map((name) => String(name).toLowerCase()))
    const others = (permissions[kind] ?? []).filter((name) => !lowered.has(String(name).toLowerCase()))
    permissions[kind] = change === 'add' ? [...others, ...names] : others
  }
  return change === 'add' || Object.values(permissions).flat().length > 0 ? { ...held, permissions } : undefined
}

export function changeAccessPolicies({ cloud, request, resource, params }: Call<VaultProperties>): Answer {
  const change = params.change?.toLowerCase() ?? ''
  if (!['add', 'replace', 'remove'].includes(change)) throw notImplemented(`the access policy operation ${change}`)
  const principalOf = ({ objectId, applicationId }: AccessPolicy): string =>
    `${objectId}/${applicationId ?? ''}`.toLowerCase()
  const policies = new Map(resource.properties.accessPolicies?.map((policy) => [principalOf(policy), policy]))
  const { properties } = conform(request.json(), cloud.type(VAULT), resource.name, 'PUT') as Partial<Vault>
  for (const sent of properties?.accessPolicies ?? []) {
    const policy = combine(change, policies.get(principalOf(sent)), sent)
    if (policy) policies.set(principalOf(sent), policy)
    else policies.delete(principalOf(sent))
  }
  const accessPolicies = [...policies.values()]
  cloud.update<VaultProperties>(resource.id, (vault) => Object.assign(vault.properties, { accessPolicies }))
  return ok({ id: `${resource.id}/accessPolicies/`, type: `${VAULT}/accessPolicies`, properties: { accessPolicies } })
}
