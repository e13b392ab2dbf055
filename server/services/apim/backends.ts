import type { Call, Removal, Service, Write } from '../../arm/service.ts'
import { type Answer, answer } from '../../common/http.ts'
import { defineEntity } from './entity.ts'
import { entityId } from './scope.ts'
import { NAMED_VALUE, namedValueUsage, refuseWhileUsed, usageRules } from './usage.ts'
import { checkResourceUrl, refuseField, refuseUnlessExists, validationRules } from './validation.ts'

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

function shape({ cloud, id, resource: { properties } }: Write<Backend>): void {
  const { url = '', pool, credentials, type } = properties
  if (type?.toLowerCase() !== 'pool' && !URL.canParse(url) && !url.match(NAMED_VALUE)) {
    refuseField(cloud, validationRules['apim-invalid-field'], 'url', "'url' must be an absolute URL.")
  }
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
  rules: [usageRules],
  types: defineEntity<Backend>({
    path: 'backends',
    inWorkspaces: true,
    choices: { protocol: ['http', 'soap'], type: ['Single', 'Pool'] },
    maxLengths: { url: 2000, description: 2000, title: 300 },
    secrets: ['properties.credentials'],
    lookupKeys: namedValueUsage,
    shape,
    check: checkResourceUrl,
    afterRemove: (removal: Removal<Backend>): void => refuseWhileUsed(removal, 'backends', 'Backend'),
    endpoints: { 'POST reconnect': (_call: Call<Backend>): Answer => answer(202) },
  }),
}
