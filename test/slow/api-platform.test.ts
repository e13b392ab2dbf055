import t from 'tap'
import { namedValueOf } from '../../server/services/apim/named-values.ts'
import { lifeCycle } from '../support/terraform.ts'

t.test('a gateway, API Management and a private function app', (t) =>
  lifeCycle(t, 'api-platform', {
    import: { ignore: ['azurerm_api_management_api.import', 'azurerm_api_management_logger.application_insights'] },
    async afterApply(stack) {
      const service = stack.attributes('azurerm_api_management.this')
      const { thumbprint } = stack.attributes('azurerm_key_vault_certificate.this')
      const { value } = stack.attributes('azurerm_key_vault_secret.function_key')
      t.equal(service.hostname_configuration[0].proxy[1].thumbprint, thumbprint)
      t.equal(stack.attributes('azurerm_api_management_certificate.this').thumbprint, thumbprint)
      t.equal(namedValueOf(stack.emulator.engine.cloud, service.id, 'function-key'), value)
      t.same(stack.attributes('azurerm_application_gateway.this').backend_address_pool[0].ip_addresses, ['10.20.2.4'])
      const answer = await stack.emulator.fetch('https://api.harbour.example/berths/free')
      t.match(await answer.text(), 'https://harbour-berths.azurewebsites.net/api/free', 'a call passes both gateways')
    },
  }),
)
