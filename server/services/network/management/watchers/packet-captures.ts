// A capture's settings and state are kept, and no packet is captured.

import type { Call, Service, Write } from '../../../../arm/door.ts'
import { defineRules, lastSegment, parseId, providerDocs } from '../../../../arm/door.ts'
import type { Answer } from '../../../../common/http.ts'
import { networkType } from '../../network-type.ts'
import { NETWORK } from '../../rules.ts'
import { isOneOf } from '../../values.ts'
import { WATCHER } from './watchers.ts'

interface CaptureProperties {
  target?: string
  timeLimitInSeconds: number
  scope?: { include?: string[]; exclude?: string[] }
  storageLocation?: { storageId?: string; storagePath?: string; filePath?: string; localPath?: string }
}

interface CaptureState {
  startedAt: number
  isStopped: boolean
}

const rules = defineRules(NETWORK, 'networkWatchers/packetCaptures', {
  'packet-capture-without-storage': {
    summary: 'A packet capture has neither a storage account nor a file path.',
    needs: ({ resource }: Write<CaptureProperties>): boolean =>
      Object.values(resource.properties.storageLocation ?? {}).some(Boolean),
    message: 'Packet capture {id} must have a storage account or a file path.',
    evidence: [providerDocs('virtual_machine_packet_capture')],
  },
  'packet-capture-needs-agent': {
    summary: 'A packet capture targets a virtual machine without the Network Watcher extension.',
    forbids: machineWithoutAgent,
    message: 'The Network Watcher extension is not installed on virtual machine {found}.',
    evidence: [providerDocs('virtual_machine_packet_capture')],
    wayOut: 'Add the extension, and make the capture depend on it.',
  },
})

function shapeCapture({ cloud, resource, hidden }: Write<CaptureProperties>): void {
  hidden.startedAt ??= cloud.clock.now()
  const { scope, target } = resource.properties
  // The provider needs both lists, and each instance as a whole ID.
  const instances = (names: string[] = []): string[] =>
    names.map((name) => `${target}/virtualMachines/${lastSegment(name)}`)
  if (scope) resource.properties.scope = { include: instances(scope.include), exclude: instances(scope.exclude) }
  const storage = resource.properties.storageLocation
  const account = parseId(storage?.storageId ?? '')?.name
  if (storage && account) {
    storage.storagePath ||= `https://${account}.blob.core.windows.net/network-watcher-logs/${resource.name}.cap`
  }
}

function machineWithoutAgent({ cloud, resource }: Write<CaptureProperties>): string | undefined {
  const machine = cloud.get(resource.properties.target, 'Microsoft.Compute/virtualMachines')
  if (!machine) return undefined
  const publishers = cloud.children(machine.id, 'extensions').map((extension) => String(extension.properties.publisher))
  return isOneOf('Microsoft.Azure.NetworkWatcher', publishers) ? undefined : machine.id
}

function captureStatus({ cloud, resource, accepted }: Call<CaptureProperties>): Answer {
  const { startedAt = 0, isStopped } = cloud.hidden<CaptureState>(resource.id)
  const hasRunOut = cloud.clock.now() - startedAt >= resource.properties.timeLimitInSeconds * 1000
  const ownEnd = hasRunOut ? 'TimeExceeded' : undefined
  const stopReason = isStopped ? 'Manual' : ownEnd
  return accepted({
    name: resource.name,
    id: resource.id,
    captureStartTime: new Date(startedAt).toISOString(),
    packetCaptureStatus: stopReason ? 'Stopped' : 'Running',
    stopReason,
    packetCaptureError: [],
  })
}

export const packetCaptures: Service = {
  rules: [rules],
  types: [
    networkType<CaptureProperties>({
      type: `${WATCHER}/packetCaptures`,
      conventions: { answersBusy: true },
      defaults: {
        properties: {
          targetType: 'AzureVM',
          bytesToCapturePerPacket: 0,
          totalBytesPerSession: 2 ** 30,
          timeLimitInSeconds: 18000,
          filters: [],
        },
      },
      constraints: [{ required: 'properties.target' }, { sameRegion: 'properties.target' }],
      shape: shapeCapture,
      endpoints: {
        'POST queryStatus': captureStatus,
        'POST stop'({ cloud, id, accepted }: Call<CaptureProperties>): Answer {
          cloud.update<CaptureProperties, CaptureState>(id.key, (_, hidden) => {
            hidden.isStopped = true
          })
          return accepted()
        },
      },
    }),
  ],
}
