import { join } from 'node:path'
import t from 'tap'
import { check, project } from '../support/command.ts'

const main = `# Zoë
provider "azurerm" {
  features {}
  resource_provider_registrations = "none"
}
variable "owner" {}
data "azurerm_resource_group" "hub" {
  name = "hub"
}
resource "azurerm_resource_group" "main" {
  name     = "cafe"
  location = data.azurerm_resource_group.hub.location
  tags     = { owner = var.owner }
}
`
const hub = { id: '/subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/hub', location: 'westeurope' }
const files = {
  'main.tf': main,
  'mes é.tfvars': 'owner = "Zoë"\n',
  'donné é.json': JSON.stringify(hub, null, 2),
  'scénario é.yaml': 'name: renamed\nmatch: { method: PUT }\npatchStored:\n  tags: { owner: Müller }\n',
}

t.test('check takes files as Windows saves them, from a folder with spaces and accents', async (t) => {
  const saved = Object.entries(files).map(([name, text]) => [
    `mon café/${name}`,
    `\ufeff${text.replaceAll('\n', '\r\n')}`,
  ])
  const folder = join(project(t, Object.fromEntries(saved)), 'mon café')
  const flags = ['-var-file', 'mes é.tfvars', '--given', 'donné é.json', '--scenario', 'scénario é.yaml']
  const report = await check(folder, [...flags, '--no-destroy'])
  t.match(report, { code: 1, findings: [{ kind: 'never-settles', scenarios: ['renamed'] }] })
  for (const name of ['Zoë', 'Müller']) t.match(JSON.stringify(report.findings), name)
})
