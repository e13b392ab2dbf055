import { type Call, defineRules, type Removal, type Service, type Write } from '../../arm/door.ts'
import { type Answer, answer } from '../../common/http.ts'
import { defineEntity } from './entity.ts'
import { findNamedValue } from './named-values.ts'
import { andInWorkspaces, entityId } from './scope.ts'
import { mayBeUrl, namedValuesIn, namedValueUsage, refuseWhileUsed } from './usage.ts'
import { refuseUnlessExists, VALIDATION } from './validation.ts'

export interface Backend {
  url?: string
  resourceId?: string
  protocol?: string
  type?: string
  pool?: { services?: { id?: string; priority?: number; weight?: number }[] }
  credentials?: {
    header?: Record<string, string[]>
    query?: Record<string, string[]>
    authorization?: { scheme?: string; parameter?: string }
    certificateIds?: string[]
  }
  properties?: { serviceFabricCluster?: { clientCertificatethumbprint?: string; clientCertificateThumbprint?: string } }
}

/** Public configurations give the display name or the name, and no source shows that Azure refuses either. */
function missingNamedValue({ cloud, id, resource }: Write<Backend>): string | undefined {
  const { header, query } = resource.properties.credentials ?? {}
  const values = [header, query].flatMap((byName) => Object.values(byName ?? {}))
  return namedValuesIn(JSON.stringify(values)).find(
    (name) => !findNamedValue(cloud, id.id, name) && !cloud.get(entityId(id.id, 'namedValues', name)),
  )
}

const rules = defineRules(VALIDATION, 'backends', {
  'apim-backend-missing-named-value': {
    summary: "A header or query parameter in a back end's credentials uses a named value that does not exist yet.",
    on: andInWorkspaces('backends'),
    forbids: missingNamedValue,
    target: 'credentials',
    message: "Property '{found}' not found.",
    basis: 'reported',
    evidence: [
      'https://github.com/Azure/apiops/issues/491',
      'https://github.com/Azure/apiops/issues/737',
      'https://learn.microsoft.com/azure/api-management/backends',
    ],
    wayOut: 'Interpolate the name from the named value, or add depends_on, so that Terraform creates it first.',
  },
})

function shape({ cloud, id, resource: { properties } }: Write<Backend>): void {
  const { pool, credentials } = properties
  for (const member of pool?.services ?? []) {
    member.id = entityId(id.id, 'backends', member.id ?? '')
    refuseUnlessExists(cloud, 'pool', member.id)
  }
  for (const certificate of credentials?.certificateIds ?? []) {
    refuseUnlessExists(cloud, 'certificateIds', entityId(id.id, 'certificates', certificate))
  }
  // The specification and the service spell this field differently.
  const cluster = properties.properties?.serviceFabricCluster
  if (!cluster?.clientCertificatethumbprint) return
  cluster.clientCertificateThumbprint = cluster.clientCertificatethumbprint
  delete cluster.clientCertificatethumbprint
}

export const backends: Service = {
  rules: [rules],
  types: defineEntity<Backend>({
    path: 'backends',
    inWorkspaces: true,
    constraints: [
      {
        when: { 'properties.type': { not: 'Pool' } },
        needs: ({ resource }: Write<Backend>): boolean => mayBeUrl(resource.properties.url),
        target: 'url',
        message: "'url' must be an absolute URL.",
      },
      { field: ['properties.url', 'properties.description'], maxLength: 2000 },
      { field: 'properties.title', maxLength: 300 },
      { field: 'properties.protocol', oneOf: ['http', 'soap'] },
      { field: 'properties.type', oneOf: ['Single', 'Pool'] },
    ],
    secrets: ['properties.credentials'],
    lookupKeys: namedValueUsage,
    shape,
    afterRemove: (removal: Removal<Backend>): void => refuseWhileUsed(removal, 'backends', 'Backend'),
    endpoints: { 'POST reconnect': (_call: Call<Backend>): Answer => answer(202) },
  }),
}
