import { ArmError, type ArmRequest, notImplemented, PathRouter, type RouteCall, type Service } from '../../arm/door.ts'
import { type Answer, answer, ok } from '../../common/http.ts'
import { cloneJson, type JsonObject, mergePatch } from '../../common/json.ts'
import { createCertificate, importCertificate } from './certificates.ts'
import { type Bundle, badParameter, type Item, Items, type Kind, NOUNS, objectOf } from './items.ts'
import { addKey, generateKeys, rotationPolicyOf } from './keys.ts'
import { vaultNamed } from './look-up.ts'
import { keyVaultRules } from './rules.ts'

interface ItemCall {
  readonly items: Items
  readonly request: ArmRequest
  readonly name: string
  readonly version: string | undefined
}
type Routes = Record<string, (call: ItemCall) => Answer | Promise<Answer>>

function shown({ kind }: Items, { policy, deletion, versions }: Item, bundle = versions.at(-1) as Bundle): JsonObject {
  const recoveryId = bundle.id.replace(`/${kind}/`, `/deleted${kind}/`).replace(/\/\w+$/, '')
  const hidesValue = deletion && { ...deletion, recoveryId, value: undefined }
  return { ...bundle, policy: kind === 'certificates' ? policy : undefined, ...hidesValue }
}

function page(bundles: JsonObject[], keepsVersion: boolean): Answer {
  const value = bundles.map(({ id, value: _value, key, cer: _cer, policy: _policy, ...rest }) => ({
    ...rest,
    [key ? 'kid' : 'id']: keepsVersion ? id : String(id).replace(/\/\w+$/, ''),
  }))
  return ok({ value, nextLink: null })
}

function list(items: Items, isDeleted: boolean): Answer {
  const found = items.list().filter(({ deletion }) => Boolean(deletion) === isDeleted)
  const bundles = found.map((item) => shown(items, item))
  return page(bundles, false)
}

function requireVersion({ items, name, version }: ItemCall): Bundle {
  const bundle = items.version(name, version)
  if (!bundle) throw items.notFound(name)
  return bundle
}

function read(call: ItemCall): Answer {
  const { items, name } = call
  const bundle = requireVersion(call)
  if (items.kind === 'secrets' && bundle.attributes.enabled === false) {
    items.cloud.refuse(keyVaultRules['vault-secret-disabled'], 'Operation get is not allowed on a disabled secret.')
  }
  return ok(shown(items, items.require(name), bundle))
}

function update(call: ItemCall): Answer {
  const { items, name, request } = call
  const bundle = requireVersion(call)
  const { tags, attributes, contentType, key_ops, policy } = request.json()
  const { enabled, nbf, exp } = objectOf(attributes)
  const changes = {
    attributes: { enabled, nbf, exp, updated: items.now },
    contentType,
    key: key_ops ? { key_ops } : undefined,
  }
  const changed = {
    ...mergePatch(bundle, cloneJson(changes)),
    tags: objectOf(tags ?? bundle.tags),
  } as unknown as Bundle
  const item = items.require(name)
  const versions = item.versions.map((each) => (each === bundle ? changed : each))
  items.save(name, { versions, policy: item.policy && mergePatch(item.policy, objectOf(policy)) })
  return ok({ ...shown(items, items.require(name), changed), value: undefined })
}

function commonRoutes(kind: Kind): Routes {
  return {
    [`GET ${kind}`]: ({ items }: ItemCall): Answer => list(items, false),
    [`GET ${kind}/{name}`]: read,
    [`GET ${kind}/{name}/{version}`]: read,
    [`GET ${kind}/{name}/versions`]: ({ items, name }: ItemCall): Answer =>
      page(items.version(name) ? items.require(name).versions : [], true),
    [`PATCH ${kind}/{name}`]: update,
    [`PATCH ${kind}/{name}/{version}`]: update,
    [`DELETE ${kind}/{name}`]: ({ items, name }: ItemCall): Answer => ok(shown(items, items.remove(name))),
    [`GET deleted${kind}`]: ({ items }: ItemCall): Answer => list(items, true),
    [`GET deleted${kind}/{name}`]: ({ items, name }: ItemCall): Answer =>
      ok(shown(items, items.require(name, 'deleted'))),
    [`POST deleted${kind}/{name}/recover`]: ({ items, name }: ItemCall): Answer =>
      ok({ ...shown(items, items.recover(name)), value: undefined }),
    [`DELETE deleted${kind}/{name}`]: ({ items, name }: ItemCall): Answer => {
      items.purge(name)
      return answer(204)
    },
  }
}

function issuance({ items, name }: ItemCall): JsonObject {
  const issuer = items.require(name).policy?.issuer
  return {
    id: items.url(name, 'pending'),
    issuer,
    cancellation_requested: false,
    status: 'completed',
    target: items.url(name),
  }
}

function answerContacts({ items, request }: ItemCall): Answer {
  const { cloud, vault } = items
  const contacts = request.method === 'PUT' ? request.json().contacts : cloud.hidden(vault.id).contacts
  if (!contacts) throw new ArmError(404, 'ContactsNotFound', 'Contacts not found')
  if (!request.isRead) {
    cloud.update(vault.id, (_, hidden) =>
      Object.assign(hidden, { contacts: request.method === 'PUT' ? contacts : undefined }),
    )
  }
  return ok({ id: items.url('contacts'), contacts })
}

const router = new PathRouter<Routes[string]>()
for (const kind of Object.keys(NOUNS)) router.addAll(commonRoutes(kind as Kind))
router.addAll({
  'PUT secrets/{name}'({ items, name, request }: ItemCall): Answer {
    const { value, contentType } = request.json()
    if (typeof value !== 'string') throw badParameter('Property value is required.')
    return ok(items.add(name, request.json(), { value, contentType }))
  },
  async 'POST keys/{name}/create'({ items, name, request }: ItemCall): Promise<Answer> {
    const { publicKey } = await generateKeys(request.json())
    return ok(items.cloud.transaction(() => addKey(items, name, { ...request.json(), managed: undefined }, publicKey)))
  },
  'GET keys/{name}/rotationpolicy': ({ items, name }: ItemCall): Answer => ok(rotationPolicyOf(items, name)),
  'PUT keys/{name}/rotationpolicy'({ items, name, request }: ItemCall): Answer {
    items.save(name, { ...items.require(name), policy: mergePatch({}, request.json()) })
    return ok(rotationPolicyOf(items, name))
  },
  async 'POST certificates/{name}/create'(call: ItemCall): Promise<Answer> {
    await createCertificate(call.items, call.name, call.request.json())
    return answer(202, issuance(call), { location: `${call.items.url(call.name, 'pending')}?${call.request.query}` })
  },
  'POST certificates/{name}/import'(call: ItemCall): Answer {
    importCertificate(call.items, call.name, call.request.json())
    return read(call)
  },
  'GET certificates/{name}/pending': (call: ItemCall): Answer => ok(issuance(call)),
  'GET certificates/{name}/policy': ({ items, name }: ItemCall): Answer => ok(items.require(name).policy),
  'GET certificates/contacts': answerContacts,
  'PUT certificates/contacts': answerContacts,
  'DELETE certificates/contacts': answerContacts,
})

function answerVault({ cloud, request }: RouteCall): Answer | Promise<Answer> {
  const vault = vaultNamed(cloud, request.host.split('.')[0] ?? '')
  if (!vault) throw new ArmError(404, 'VaultNotFound', `No vault has the host name ${request.host}.`)
  // Clients send each request without a token first, to learn where to get one.
  if (!request.header('authorization')) {
    const tenant = encodeURIComponent(vault.properties.tenantId?.toWellFormed() ?? '')
    const challenge = `Bearer authorization="https://login.microsoftonline.com/${tenant}", resource="https://vault.azure.net"`
    const error = { code: 'Unauthorized', message: 'AKV10000: Request is missing a Bearer or PoP token.' }
    return answer(401, { error }, { 'www-authenticate': challenge })
  }
  const route = router.find(request.method, request.segments)
  if (!route) throw notImplemented(`${request.method} ${request.host}${request.path}`)
  const kind = request.segments[0]?.toLowerCase().replace('deleted', '') as Kind
  const { name = '', version } = route.params
  return route.target({ items: new Items(cloud, vault, kind), request, name, version })
}

export const vaultDataPlane: Service = { dataPlanes: [{ hosts: ['*.vault.azure.net'], handle: answerVault }] }
