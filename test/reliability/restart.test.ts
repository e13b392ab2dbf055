import { setTimeout } from 'node:timers/promises'
import t from 'tap'
import { project, runScript, serve } from '../support/command.ts'

const configuration = `
provider "azurerm" {
  features {}
  resource_provider_registrations = "none"
}

resource "azurerm_resource_group" "main" {
  name     = "harbour"
  location = "westeurope"
}

resource "azurerm_route_table" "main" {
  name                = "berths"
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name
}
`

t.test(
  'a long-running operation goes on after a kill, and the Terraform run that waited for it finishes',
  async (t) => {
    const folder = project(t, { 'main.tf': configuration })
    const flags = ['--state', project(t)]
    const first = await serve(t, [...flags, '--scenario', 'slow-operation:seconds=600,match.type=*/routeTables'])
    const control = async (path, init?) => (await fetch(`${first.url}/_fauxzure/${path}`, init)).json()
    const script = 'terraform init && terraform apply -auto-approve && terraform plan -detailed-exitcode'
    let outcome: { code: number; text: string } | undefined
    const run = runScript(folder, script, { env: { FAUXZURE_URL: first.url } }).then((result) => (outcome = result))
    async function untilPolled() {
      const isPolled = async () => (await control('requests')).some(({ url }) => url.includes('/operations/'))
      while (!outcome && !(await isPolled())) await setTimeout(200)
    }

    await untilPolled()
    first.child.kill('SIGKILL')
    await first.done
    await serve(t, [...flags, '--port', new URL(first.url).port])
    await untilPolled()
    t.match(await control('resources?type=*/routeTables'), [{ properties: { provisioningState: 'Updating' } }])
    await control('clock', { method: 'POST', body: '{"seconds": 600}' })
    await run
    t.match(outcome, { code: 0, text: /Apply complete! Resources: 2 added[\s\S]*No changes/ })
  },
)
