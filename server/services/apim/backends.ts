import type { Call, Removal, Service, Write } from '../../arm/door.ts'
import { type Answer, answer } from '../../common/http.ts'
import { defineEntity } from './entity.ts'
import { entityId } from './scope.ts'
import { mayBeUrl, namedValueUsage, refuseWhileUsed } from './usage.ts'
import { refuseUnlessExists } from './validation.ts'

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
