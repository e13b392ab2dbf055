import { createHash } from 'node:crypto'
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { zipSync } from 'fflate'
import t from 'tap'
import { fromReleases, platform, releaseUrl } from '../../scripts/toolchain/sources.ts'
import { toolchain } from '../../scripts/toolchain/toolchain.ts'
import { mockServer, project } from '../support/command.ts'

/** Serves any release in the makers' layout. */
async function releases(t, { tampered = false } = {}) {
  process.env.FAUXZURE_CACHE_DIR = project(t)
  process.env.no_proxy = '127.0.0.1'
  const mock = await mockServer(t, (request, response) => {
    const [, program, version, rest] = request.url.match(/([^/_]+)_([\d.]+)_(.*)$/)
    const archiveOf = (text) =>
      zipSync({ 'LICENSE.txt': Buffer.from('x'), [program]: Buffer.from(text) }, { mtime: '2020-01-01' })
    const archive = archiveOf(`${program} ${version}`)
    const checksum = createHash('sha256').update(archive).digest('hex')
    if (rest === 'SHA256SUMS')
      response.end(
        `${'0'.repeat(64)}  ${program}_${version}_plan9_arm.zip\n${checksum}  ${program}_${version}_${platform}.zip\n`,
      )
    else response.end(tampered ? archiveOf('something else') : archive)
  })
  return { ...mock, source: fromReleases((wanted) => mock.url + new URL(releaseUrl(wanted)).pathname) }
}

t.test('parallel calls get one complete copy of just what they ask for', async (t) => {
  const { source, requests } = await releases(t)
  const [first, second] = await Promise.all([1, 2].map(() => toolchain({ source, azurerm: '3.0.2' })))
  t.strictSame(first, second)
  t.equal(fs.readFileSync(first.program, 'utf8'), 'terraform 1.15.5')
  const inMirror = `registry.terraform.io/hashicorp/azurerm/3.0.2/${platform}/terraform-provider-azurerm`
  t.equal(
    fs.readFileSync(join(dirname(first.env.TF_CLI_CONFIG_FILE), inMirror), 'utf8'),
    'terraform-provider-azurerm 3.0.2',
  )
  t.strictSame(fs.readdirSync(join(process.env.FAUXZURE_CACHE_DIR, 'toolchain')), [
    'mirror-azurerm-3.0.2',
    'terraform-1.15.5',
    'terraform-provider-azurerm-3.0.2',
  ])

  requests.length = 0
  await toolchain({ source, azurerm: '3.0.2', program: 'tofu' })
  const folder = 'GET /opentofu/opentofu/releases/download/v1.11.5'
  t.strictSame(requests, [`${folder}/tofu_1.11.5_SHA256SUMS`, `${folder}/tofu_1.11.5_${platform}.zip`])
})

t.test('an archive that does not match its checksum is not installed', async (t) => {
  const { source } = await releases(t, { tampered: true })
  await t.rejects(toolchain({ source }), /does not match its published checksum/)
  t.strictSame(fs.readdirSync(join(process.env.FAUXZURE_CACHE_DIR, 'toolchain')), [])
})
