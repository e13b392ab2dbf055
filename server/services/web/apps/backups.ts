// There is no content here, so what a backup keeps and restores is the app's settings.
import { defineType, type Resource, type Service } from '../../../arm/door.ts'
import { type Answer, ok } from '../../../common/http.ts'
import { fieldOf, isObject, type JsonObject } from '../../../common/json.ts'
import { invalidValue } from '../errors.ts'
import { presentLocation } from '../views.ts'
import { APP_TYPES, type AppCall, appEndpoints, changeApp, type Settings } from './model.ts'
import { settingsOf } from './swaps.ts'

/** Both requests name the container by a signed URL. */
function requestOf({ request }: AppCall): JsonObject {
  const properties = fieldOf(request.json(), 'properties')
  if (!isObject(properties) || !properties.storageAccountUrl) throw invalidValue('StorageAccountUrl')
  return properties
}

function backUp(call: AppCall): Answer {
  const { cloud, resource } = call
  const id = Number(cloud.children(resource.id, 'backups').at(-1)?.name ?? 0) + 1
  const name = String(requestOf(call).backupName ?? `${resource.name}_${id}`)
  const created = cloud.clock.isoNow()
  const properties = {
    id,
    name,
    blobName: `${name}.zip`,
    status: 'Succeeded',
    sizeInBytes: 0,
    created,
    scheduled: false,
  }
  const backup = cloud.put(`${resource.id}/backups/${id}`, { properties }, settingsOf(cloud, resource))
  return ok(cloud.view(backup.id))
}

/** A backup is found by its blob, which any app can restore from. */
function restore(call: AppCall): Answer {
  const { cloud, resource, params } = call
  const { blobName } = requestOf(call)
  const backup = cloud.get(`${resource.id}/backups/${params.backup}`) ?? cloud.lookup(`web-backup:${blobName}`).at(-1)
  if (backup) changeApp(cloud, resource, (_, hidden) => Object.assign(hidden, cloud.hidden<Settings>(backup.id)))
  else cloud.assume(`backup ${blobName}`)
  return call.accepted()
}

export const backups: Service = {
  types: [
    ...APP_TYPES.map((type) =>
      defineType({
        type: `${type}/backups`,
        lookupKeys: ({ properties }: Resource): string[] => [`web-backup:${properties.blobName}`],
        present: presentLocation,
      }),
    ),
    ...appEndpoints({
      'POST backup': backUp,
      'POST backups/{backup}/restore': restore,
      'POST restoreFromBackupBlob': restore,
    }),
  ],
}
