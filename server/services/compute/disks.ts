import type { Cloud } from '../../arm/cloud.ts'
import { defineRules } from '../../arm/rules/rule.ts'
import { defineType, type Removal, type Resource, type Service, type Write } from '../../arm/service.ts'
import { backReferences } from '../shared/relations.ts'

export const DISK = 'Microsoft.Compute/disks'
export const MACHINE = 'Microsoft.Compute/virtualMachines'

export interface DiskProperties {
  diskSizeGB?: number
  diskState?: string
  uniqueId?: string
  timeCreated?: string
}

const rules = defineRules({}, DISK, {
  'disk-delete-attached': {
    summary: 'A managed disk is deleted while a virtual machine holds it.',
    status: 409,
    code: 'OperationNotAllowed',
    basis: 'inferred',
    evidence: [],
  },
})

function machineOf(cloud: Cloud, diskId: string): string | undefined {
  return backReferences(cloud, diskId, MACHINE)?.[0]?.id
}

export const disks: Service = {
  rules: [rules],
  types: [
    defineType<DiskProperties>({
      type: DISK,
      conventions: { statuses: { create: 202 } },
      defaults: {
        sku: { name: 'Standard_LRS' },
        properties: { diskSizeGB: 30, networkAccessPolicy: 'AllowAll', publicNetworkAccess: 'Enabled' },
      },
      shape({ cloud, resource: { properties } }: Write<DiskProperties>): void {
        properties.uniqueId ??= cloud.random.guid()
        properties.timeCreated ??= cloud.clock.isoNow()
      },
      present(view: Resource<DiskProperties>, cloud: Cloud): void {
        view.managedBy = machineOf(cloud, view.id)
        view.properties.diskState = view.managedBy ? 'Attached' : 'Unattached'
      },
      afterRemove({ cloud, id }: Removal<DiskProperties>): void {
        const machine = machineOf(cloud, id.key)
        if (machine) cloud.refuse(rules['disk-delete-attached'], `Disk ${id.name} is attached to VM ${machine}.`)
      },
    }),
  ],
}
