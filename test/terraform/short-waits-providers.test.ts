import fs from 'node:fs'
import { basename, join } from 'node:path'
import t from 'tap'
import { platform } from '../../scripts/toolchain/sources.ts'
import { toolchain } from '../../scripts/toolchain/toolchain.ts'
import { UnrecognisedProgram, writeCopyWithShortWaits } from '../../server/terraform/short-waits/copy.ts'
import { project, runScript } from '../support/command.ts'

const onLinux = { skip: process.platform !== 'linux' && 'providers are changed only on Linux' }

/** Runs Terraform's apply and destroy with nothing installed but a copy of one provider. */
async function applyAndDestroy(t, name: string, version: string, original: string, configuration: string) {
  const mirror = project(t)
  const folder = join(mirror, 'registry.terraform.io/hashicorp', name, version, platform)
  fs.mkdirSync(folder, { recursive: true })
  writeCopyWithShortWaits(`hashicorp/${name}`, original, join(folder, basename(original)))
  const settings = join(mirror, 'cli.tfrc')
  fs.writeFileSync(settings, `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(mirror)} }\n}\n`)
  const script = 'terraform init && terraform apply -auto-approve && terraform destroy -auto-approve'
  return runScript(project(t, { 'main.tf': configuration }), script, { env: { TF_CLI_CONFIG_FILE: settings } })
}

t.test('time_sleep is not sat out', onLinux, async (t) => {
  const { providers } = await toolchain({ providers: ['time'] })
  // Each of the two is longer than the test may take.
  const configuration = `resource "time_sleep" "long" {
    create_duration  = "301s"
    destroy_duration = "301s"
  }`
  const { code, text } = await applyAndDestroy(t, 'time', '0.14.0', providers.time, configuration)
  t.match(text, '1 destroyed')
  t.equal(code, 0)
})

t.test("azurerm's waits for a lock are not sat out", onLinux, async (t) => {
  const { providers } = await toolchain()
  // The provider as it comes needs longer for these than the test may take.
  const configuration = `provider "azurerm" {
    features {}
  }
  resource "azurerm_resource_group" "main" {
    name     = "locked"
    location = "westeurope"
  }
  resource "azurerm_management_lock" "first" {
    name       = "first"
    scope      = azurerm_resource_group.main.id
    lock_level = "CanNotDelete"
  }
  resource "azurerm_management_lock" "second" {
    name       = "second"
    scope      = azurerm_management_lock.first.scope
    lock_level = "CanNotDelete"
  }`
  const { code, text } = await applyAndDestroy(t, 'azurerm', '4.74.0', providers.azurerm, configuration)
  t.match(text, '3 destroyed')
  t.equal(code, 0)
})

t.test('real providers are recognised, or refused with a reason', onLinux, async (t) => {
  const folder = project(t)
  const copy = (name: string, original: string) => () =>
    writeCopyWithShortWaits(`hashicorp/${name}`, original, join(folder, 'copy'))
  const { providers } = await toolchain({ azurerm: '3.62.1', providers: ['azuread', 'random', 'time'] })
  const oldAzurerm = (await toolchain({ azurerm: '3.0.2' })).providers.azurerm
  const truncated = join(project(t), 'truncated')
  fs.writeFileSync(truncated, fs.readFileSync(providers.time).subarray(0, -4096))

  t.throws(copy('azurerm', oldAzurerm), /older than 1\.18/)
  t.throws(copy('azurerm', providers.random), /it lacks/)
  t.throws(copy('azurerm', process.execPath), { name: UnrecognisedProgram.name })
  t.throws(copy('time', truncated), /cut short/)
  t.strictSame(fs.readdirSync(folder), [])
  t.doesNotThrow(copy('azuread', providers.azuread))
  t.doesNotThrow(copy('azurerm', providers.azurerm))
})
