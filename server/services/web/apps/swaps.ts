import { type Cloud, type Service, same } from '../../../arm/door.ts'
import { type Answer, ok } from '../../../common/http.ts'
import { fieldOf, type JsonObject } from '../../../common/json.ts'
import { SITE } from '../conventions.ts'
import { cannotFind, invalidValue } from '../errors.ts'
import type { App, AppCall, AppHidden, AppProperties, Settings } from './model.ts'
import { appDefaults, appEndpoints, hiddenOf, productionOf } from './model.ts'

/** For each kind of setting, the list in `slotconfignames` of those that stay in their slot. */
const STICKY_LISTS: Record<keyof Settings, string> = {
  appsettings: 'appSettingNames',
  connectionstrings: 'connectionStringNames',
  azurestorageaccounts: 'azureStorageConfigNames',
  metadata: '',
}

function slotName(app: App): string {
  return app.type === SITE ? 'Production' : app.name
}

/** An app's own settings, also while it previews those of another slot. */
export function settingsOf(cloud: Cloud, app: App): Settings {
  const hidden = hiddenOf(cloud, app)
  const own = hidden.beforePreview ?? hidden
  const { appsettings = {}, connectionstrings = {}, azurestorageaccounts = {}, metadata = {} } = own
  return { appsettings, connectionstrings, azurestorageaccounts, metadata }
}

/** What `content` runs with once it is in the place of `host`. */
function settingsIn(cloud: Cloud, host: App, content: App): Settings {
  const lists = hiddenOf(cloud, productionOf(cloud, host)).slotconfignames ?? {}
  const [staying, arriving] = [settingsOf(cloud, host), settingsOf(cloud, content)]
  const merged = (Object.keys(STICKY_LISTS) as (keyof Settings)[]).map((kind): [string, JsonObject] => {
    const sticky = new Set(((lists[STICKY_LISTS[kind]] ?? []) as string[]).map((name) => name.toLowerCase()))
    const stays = ([name]: [string, unknown]): boolean =>
      sticky.has(name.toLowerCase()) || /_EXTENSION_VERSION$/.test(name)
    const entries = [
      ...Object.entries(arriving[kind]).filter((entry) => !stays(entry)),
      ...Object.entries(staying[kind]).filter(stays),
    ]
    return [kind, Object.fromEntries(entries)]
  })
  return Object.fromEntries(merged) as Settings
}

/** A swap that is asked of production has the named slot as its source. */
function partiesOf({ cloud, request, resource }: AppCall): [source: App, target: App] {
  const name = fieldOf(request.json(), 'targetSlot')
  if (typeof name !== 'string' || !name) throw invalidValue('targetSlot')
  const production = productionOf(cloud, resource)
  const other = same(name, 'production') ? production : cloud.get<AppProperties>(`${production.id}/slots/${name}`)
  if (other?.type !== production.type && other?.type !== `${SITE}/slots`) throw cannotFind('slot', name)
  if (other.id === resource.id) throw invalidValue('targetSlot')
  return resource.type === SITE ? [other, resource] : [resource, other]
}

function swap(call: AppCall): Answer {
  const { cloud } = call
  const [source, target] = partiesOf(call)
  const timestampUtc = cloud.clock.isoNow()
  const slotSwapStatus = { timestampUtc, sourceSlotName: slotName(source), destinationSlotName: slotName(target) }
  const moves = [
    { host: target, content: source, settings: settingsIn(cloud, target, source) },
    { host: source, content: target, settings: settingsIn(cloud, source, target) },
  ]
  for (const { host, content, settings } of moves) {
    cloud.update<AppProperties, AppHidden>(host.id, ({ properties }, hidden) => {
      for (const field of appDefaults().swappedConfig)
        properties.siteConfig[field] = content.properties.siteConfig[field]
      Object.assign(properties, { slotSwapStatus, targetSwapSlot: undefined })
      Object.assign(hidden, settings, { beforePreview: undefined })
    })
  }
  return call.accepted()
}

/** The first phase of a swap with preview: the source runs with the target's sticky settings. */
function preview(call: AppCall): Answer {
  const { cloud } = call
  const [source, target] = partiesOf(call)
  const settings = { ...settingsIn(cloud, target, source), beforePreview: settingsOf(cloud, source) }
  cloud.update(source.id, ({ properties }, hidden) => {
    properties.targetSwapSlot = slotName(target)
    Object.assign(hidden, settings)
  })
  cloud.update(target.id, ({ properties }) => Object.assign(properties, { targetSwapSlot: slotName(source) }))
  return ok()
}

function cancelPreview({ cloud, resource }: AppCall): Answer {
  const production = productionOf(cloud, resource)
  const name = resource.properties.targetSwapSlot
  const other = name === 'Production' ? production.id : `${production.id}/slots/${name}`
  for (const id of name ? [resource.id, other] : []) {
    cloud.update<AppProperties, AppHidden>(id, ({ properties }, hidden) => {
      delete properties.targetSwapSlot
      Object.assign(hidden, hidden.beforePreview, { beforePreview: undefined })
    })
  }
  return ok()
}

export const swaps: Service = {
  types: appEndpoints({
    'POST slotsswap': swap,
    'POST applySlotConfig': preview,
    'POST resetSlotConfig': cancelPreview,
  }),
}
