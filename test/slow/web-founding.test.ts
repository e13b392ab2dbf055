// The founding scenarios of Microsoft.Web, with the real provider.
import t from 'tap'
import { terraform } from '../support/terraform.ts'

const LOCKED = /Cannot change the Provider\. Please detach your static site first/

// The provider sleeps for 10 s after creating an environment, so these tests run side by side.
t.jobs = 3

const planId = (stack) =>
  `${stack.attributes('azurerm_resource_group.main').id}/providers/Microsoft.Web/serverFarms/plan-quarry`
const send = (stack, method, id) => stack.emulator.engine.send(method, `${id}?api-version=2024-04-01`)

t.test('plan-201-unknown leaves a plan that is not in state', async (t) => {
  const stack = await terraform(t, 'asp-201-orphan', { emulator: { scenarios: ['plan-201-unknown'] } })
  t.match((await stack.tryApply()).output, 'unexpected status 201')
  t.equal(stack.attributes('azurerm_service_plan.workers'), undefined)
  t.equal((await send(stack, 'GET', planId(stack))).status, 200)
  t.match((await stack.tryApply()).output, /already exists - to be managed via Terraform/)

  stack.emulator.engine.scenarios.disable('plan-201-unknown')
  await send(stack, 'DELETE', planId(stack))
  await stack.apply()
  await stack.expectEmptyPlan()
  await stack.destroy()
})

t.test('slow-ase outlasts the create timeout of a plan, which can then be imported', async (t) => {
  const stack = await terraform(t, 'ase-slow-timeout', { emulator: { scenarios: ['slow-ase:seconds=3600'] } })
  const { clock, scenarios, requests } = stack.emulator.engine
  const isAccepted = ({ method, status, url }) => method === 'PUT' && status === 202 && /hostingEnvironments/.test(url)
  const skipAnHour = setInterval(() => {
    if (!requests.list().some(isAccepted)) return
    clearInterval(skipAnHour)
    clock.advance(3600_000)
  }, 100)
  t.teardown(() => clearInterval(skipAnHour))

  t.match((await stack.tryApply()).output, /creating App Service Plan.*context deadline exceeded/s)
  t.ok(stack.attributes('azurerm_app_service_environment_v3.main'), 'the provider waited for the environment')
  t.equal(stack.attributes('azurerm_service_plan.workers'), undefined)
  clock.advance(3600_000)
  await stack.mustRun('import', ['import', 'azurerm_service_plan.workers', planId(stack)])

  scenarios.disable('slow-ase')
  await stack.mustRun('replace', ['apply', '-auto-approve', '-replace=azurerm_service_plan.workers'])
  await stack.expectEmptyPlan()
})

t.test('static sites', async (t) => {
  for (const provider of ['3.0.2', '3.62.1', '4.74.0']) {
    await t.test(`a published site cannot be updated on ${provider}, as switched over plain HTTP`, async (t) => {
      const stack = await terraform(t, 'static-site-provider-lock', { provider })
      const toggle = (method) =>
        fetch(`${stack.emulator.url}/_fauxzure/scenarios/static-site-provider-lock`, { method })
      await stack.apply()
      t.ok((await toggle('PUT')).ok)
      t.match((await stack.tryApply({ release: 'two' })).output, LOCKED)
      t.ok((await toggle('DELETE')).ok)
      t.match((await stack.apply({ release: 'two' })).output, '1 changed')
    })
  }

  await t.test('the successor resource updates, and then its plan is never empty', async (t) => {
    const stack = await terraform(t, 'static-web-app-control')
    const { scenarios } = stack.emulator.engine
    await stack.apply()
    scenarios.enable('static-site-provider-lock')
    await stack.apply({ release: 'two' })
    const { code, output } = await stack.plan({ release: 'two' })
    t.equal(code, 2)
    t.match(output, /- repository_branch += "main"/)
    t.match(output, /- repository_url += "https:\/\/dev\.azure\.com/)
    scenarios.disable('static-site-provider-lock')
    await stack.expectEmptyPlan({ release: 'two' })
  })

  await t.test('an old provider calls a 201 on a read an unknown service error', async (t) => {
    const configuration = `
      provider "azurerm" {
        features {}
      }
      resource "azurerm_resource_group" "main" {
        name     = "rg-quarry"
        location = "westeurope"
      }
      resource "azurerm_app_service_plan" "workers" {
        name                       = "plan-quarry"
        resource_group_name        = azurerm_resource_group.main.name
        location                   = azurerm_resource_group.main.location
        app_service_environment_id = "\${azurerm_resource_group.main.id}-shared/providers/Microsoft.Web/hostingEnvironments/ase"
        sku {
          tier = "Isolated"
          size = "I1"
        }
      }`
    const emulator = { scenarios: ['plan-201-unknown:reads=true'] }
    const stack = await terraform(t, { 'main.tf': configuration }, { provider: '3.62.1', emulator })
    t.match((await stack.tryApply()).output, /Status=201 Code="Unknown" Message="Unknown service error"/)
  })
})
