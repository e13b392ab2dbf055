import t from 'tap'
import { exportSnapshot, importSnapshot } from '../../server/snapshots/transfer.ts'
import { recordedStacks, startTarget } from '../reliability/target.ts'
import { SERVICE, service } from '../services/apim/support.ts'
import { GROUP, idOf, location, startAzure } from '../support/azure.ts'

const TABLE = idOf('Microsoft.Network/routeTables/a')

/** Creates a resource anew and updates it. Gives all that was made up for it. */
async function lifeOf(azure, id = TABLE) {
  await azure.delete(id)
  const { headers, body } = await azure.call('PUT', id, { location })
  const updated = await azure.put(id, { location, tags: { a: 'b' } })
  return [body.properties.resourceGuid, body.etag, updated.etag, headers['azure-asyncoperation']]
}

function expectNoRepeat(t, values) {
  t.equal(new Set(values.filter(Boolean)).size, values.length)
}

async function replay(requests, seed) {
  const target = await startTarget(undefined, { seed })
  const answers = []
  for (const request of requests) answers.push(await target.send(request))
  await target.close()
  return JSON.stringify(answers)
}

t.test('the same seed gives the same answers to what the provider sent for each stack', async (t) => {
  for (const [name, all] of recordedStacks()) {
    const requests = all.filter(({ url }) => !/vault\.azure\.net.*\/(keys|certificates)\//.test(url))
    const first = await replay(requests, 7)
    t.ok(first === (await replay(requests, 7)), name)
    t.ok(first !== (await replay(requests, 8)), `${name}, with another seed`)
  }
})

t.test('values do not depend on how requests for different resources interleave', async (t) => {
  const [one, other] = [await startAzure(t), await startAzure(t)]
  const inTurn = [await lifeOf(one), await lifeOf(one, `${TABLE}2`)]
  t.same(await Promise.all([lifeOf(other, `${TABLE}2`), lifeOf(other)]), inTurn.reverse())
})

t.test('restarts on stored state repeat no value, though the resource is gone', async (t) => {
  const endings = [
    (azure) => azure.delete(GROUP),
    (azure) => azure.engine.reset(),
    (azure) => importSnapshot(azure.engine, { format: 'fauxzure-snapshot', version: 1 }),
    () => undefined,
  ]
  const folder = t.testdir()
  async function runs(stateDir) {
    const values = []
    for (const end of endings) {
      const azure = await startAzure(t, { stateDir })
      values.push(...(await lifeOf(azure)), ...(await lifeOf(azure)))
      await end(azure)
      await azure.engine.close()
    }
    return values
  }
  const values = await runs(`${folder}/one`)
  expectNoRepeat(t, values)
  t.same(await runs(`${folder}/other`), values, 'and the same restarts give the same values')
})

t.test('a snapshot that goes from emulator to emulator meets none of its values again', async (t) => {
  async function handOn(scope) {
    const values = []
    let snapshot: unknown
    for (let turn = 0; turn < 4; turn++) {
      const azure = await startAzure(t)
      if (snapshot) await importSnapshot(azure.engine, snapshot, { subscription: scope })
      values.push(...(await lifeOf(azure)))
      snapshot = exportSnapshot(azure.engine, scope)
    }
    return values
  }
  for (const scope of [undefined, GROUP.split('/')[2]]) {
    const values = await handOn(scope)
    expectNoRepeat(t, values)
    t.same(await handOn(scope), values)
  }
})

t.test("an engine that starts from another's rows, as a trial of check does, repeats none of its values", async (t) => {
  const [one, other] = [await startAzure(t), await startAzure(t)]
  const first = await lifeOf(one)
  other.engine.cloud.core.store.restore(one.engine.cloud.core.store.capture())
  expectNoRepeat(t, [...first, ...(await lifeOf(other))])
})

t.test('no value comes again once there are too many subjects to count', async (t) => {
  const azure = await startAzure(t)
  const before = await lifeOf(azure)
  for (let subject = 0; subject < 25_000; subject++) azure.engine.cloud.core.randomness.about(`${subject}`).guid()
  expectNoRepeat(t, [...before, ...(await lifeOf(azure))])
})

t.test('what a policy makes up follows the seed', async (t) => {
  const body =
    '@(context.RequestId + " " + Guid.NewGuid() + " " + new Random().Next() + " " + new Random().NextDouble())'
  const value = `<policies><inbound><return-response><set-body>${body}</set-body></return-response></inbound></policies>`
  async function madeUp() {
    const target = await startTarget(undefined, { hasTraffic: true })
    const put = (path, body) => target.send({ method: 'PUT', url: `${SERVICE}${path}?api-version=2024-05-01`, body })
    await put('', service())
    await put('/apis/a', {
      properties: { path: 'a', displayName: 'a', protocols: ['https'], subscriptionRequired: false },
    })
    await put('/apis/a/operations/b', { properties: { displayName: 'b', method: 'GET', urlTemplate: '/b' } })
    await put('/apis/a/policies/policy', { properties: { format: 'rawxml', value } })
    const call = async () =>
      (await target.emulator.fetch(`https://${SERVICE.split('/').at(-1)}.azure-api.net/a/b`)).text()
    const values = `${await call()} ${await call()}`.split(' ')
    await target.close()
    return values
  }
  const values = await madeUp()
  t.equal(new Set(values).size, 8)
  t.same(await madeUp(), values)
})

t.test("a vault's key pair does not follow the seed", async (t) => {
  const [, requests] = recordedStacks().find(([name]) => name === 'neighbours-vault')
  const firstModulus = async () => /"n":"([\w-]{300,})"/.exec(await replay(requests, 1))[1]
  t.not(await firstModulus(), await firstModulus())
})
