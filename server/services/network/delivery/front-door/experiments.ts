// Internet Analyzer, which shares Front Door's service. Nothing is measured.

import { defineType, type Service, type Write } from '../../../../arm/door.ts'
import { digest } from '../../../../common/digest.ts'
import { FRONT_DOOR_CONVENTIONS, presentInFrontDoorStyle } from './conventions.ts'

const PROFILE = 'Microsoft.Network/networkexperimentprofiles'
const ENABLED = { properties: { enabledState: 'Enabled', resourceState: 'Enabled' } }

export const networkExperiments: Service = {
  types: [
    defineType({
      type: PROFILE,
      conventions: { ...FRONT_DOOR_CONVENTIONS, statuses: { remove: 200 } },
      defaults: ENABLED,
      present: presentInFrontDoorStyle,
    }),
    defineType({
      type: `${PROFILE}/experiments`,
      defaults: ENABLED,
      shape({ id, resource }: Write): void {
        const key = digest(String(id.parent?.key)).toString('hex', 0, 16)
        resource.properties.scriptFileUri = `https://fpc.msedge.net/client/v2/${key}/ab.min.js`
      },
      present: presentInFrontDoorStyle,
    }),
  ],
}
