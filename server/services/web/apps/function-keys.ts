// The keys of a function app's host, and those of each function.
import { type Call, type Cloud, defineType, extendType, type Service, same, type Write } from '../../../arm/door.ts'
import { type Answer, answer, ok } from '../../../common/http.ts'
import { fieldOf, textAt, valueAt } from '../../../common/json.ts'
import { cannotFind, invalidValue } from '../errors.ts'
import { newKey, partView } from '../views.ts'
import { bindingOf, requireHost } from './functions.ts'
import type { App, AppCall, AppHidden, AppProperties } from './model.ts'
import { APP_TYPES, appOf, hiddenOf, isFunctionApp } from './model.ts'

type Keys = Record<string, string>

const KEY_KINDS = ['functionKeys', 'systemKeys'] as const

function hostKeysOf(cloud: Cloud, app: App): AppHidden['hostKeys'] {
  requireHost(cloud, app)
  return hiddenOf(cloud, app).hostKeys ?? { masterKey: '', functionKeys: {}, systemKeys: {} }
}

/** Sets or deletes the key that the URL names. A key without a value gets a random one. */
function changeKey({ cloud, request, params, resource }: Call<unknown>, keys: Keys, path: string): [Keys, Answer] {
  const { name = '' } = params
  const others = Object.fromEntries(Object.entries(keys).filter(([other]) => other !== name))
  const existed = Object.hasOwn(keys, name)
  if (request.method === 'DELETE') {
    if (!existed) throw cannotFind('key', name)
    return [others, answer(204)]
  }
  const value = String(valueAt(request.json(), 'properties.value') || fieldOf(request.json(), 'value') || newKey(cloud))
  const view = { ...partView(resource, `${path}/${name}`, { name, value }), name }
  return [{ ...others, [name]: value }, answer(existed ? 200 : 201, view)]
}

function changeHostKey(call: AppCall): Answer {
  const { cloud, resource, params } = call
  const hostKeys = hostKeysOf(cloud, resource)
  const kind = KEY_KINDS.find((known) => same(known, params.kind))
  if (!kind) throw invalidValue('keyType')
  const [keys, result] = changeKey(call, hostKeys[kind], `host/default/${kind}`)
  cloud.update(resource.id, (_, hidden) => Object.assign(hidden, { hostKeys: { ...hostKeys, [kind]: keys } }))
  return result
}

function keysOf({ cloud, resource }: Call): Keys {
  return cloud.hidden<{ keys: Keys }>(resource.id).keys ?? {}
}

function changeFunctionKey(call: Call): Answer {
  const [keys, result] = changeKey(call, keysOf(call), 'keys')
  call.cloud.update(call.id.key, (_, hidden) => Object.assign(hidden, { keys }))
  return result
}

function provideHostKeys({ cloud, resource, hidden }: Write<AppProperties>): void {
  if (!isFunctionApp(resource)) return
  const own: Partial<AppHidden> = hidden
  own.hostKeys ??= { masterKey: newKey(cloud), functionKeys: { default: newKey(cloud) }, systemKeys: {} }
  // Version 1 of the runtime has Event Grid built in. Later ones load it for a function that needs it.
  if (/^~?1(\.|$)/.test(textAt(hidden, 'appsettings.FUNCTIONS_EXTENSION_VERSION'))) {
    own.hostKeys.systemKeys.eventgridextensionconfig_extension ??= newKey(cloud)
  }
}

function provideEventGridKey({ cloud, id, resource }: Write): void {
  if (!bindingOf(resource, 'eventGridTrigger')) return
  cloud.update<AppProperties, AppHidden>(appOf(cloud, id).id, (_, { hostKeys }) => {
    if (hostKeys) hostKeys.systemKeys.eventgrid_extension ??= newKey(cloud)
  })
}

export const functionKeys: Service = {
  types: APP_TYPES.flatMap((type) => [
    extendType<AppProperties>({
      type,
      shape: provideHostKeys,
      endpoints: {
        'POST host/default/listkeys': ({ cloud, resource }: AppCall): Answer => ok(hostKeysOf(cloud, resource)),
        'PUT host/default/{kind}/{name}': changeHostKey,
        'DELETE host/default/{kind}/{name}': changeHostKey,
      },
    }),
    extendType({
      type: `${type}/functions`,
      shape({ cloud, hidden }: Write): void {
        hidden.keys ??= { default: newKey(cloud) }
      },
      effects: provideEventGridKey,
      endpoints: {
        'POST listkeys': (call: Call): Answer => ok(keysOf(call)),
        'PUT keys/{name}': changeFunctionKey,
        'DELETE keys/{name}': changeFunctionKey,
      },
    }),
    ...['functions/keys', ...KEY_KINDS.map((kind) => `host/${kind}`)].map((path) =>
      defineType({ type: `${type}/${path}`, secrets: ['value', 'properties.value'] }),
    ),
  ]),
}
