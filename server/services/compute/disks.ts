import { type Cloud, defineRules, defineType, type Resource, type Service, type Write } from '../../arm/door.ts'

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
    inUse: ({ source }): boolean => source.type === MACHINE,
    status: 409,
    code: 'OperationNotAllowed',
    message: 'Disk {name} is attached to VM {user}.',
  },
})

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
        view.managedBy = cloud.referrers(view.id, MACHINE)[0]?.source.id
        view.properties.diskState = view.managedBy ? 'Attached' : 'Unattached'
      },
    }),
  ],
}
