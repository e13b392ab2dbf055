import t from 'tap'
import { newCertificate } from '../services/network/delivery/certificate.ts'
import { lifeCycle } from '../support/terraform.ts'

// Azure never returns these, and an import cannot know in which format a fragment was written.
const ignore = [
  'azurerm_api_management_policy_fragment.format',
  'azurerm_api_management_policy_fragment.value',
  'azurerm_api_management.certificate',
  'azurerm_api_management.hostname_configuration.proxy.certificate',
  'azurerm_api_management_api.import',
  'azurerm_api_management_api.source_api_id',
  'azurerm_api_management_certificate.data',
  'azurerm_api_management_named_value.value',
  'azurerm_api_management_logger.application_insights',
  'azurerm_api_management_logger.eventhub.connection_string',
  ...['certificate_data_base64', 'connection_string', 'client_secret', 'app_secret', 'api_secret_key'],
]

t.test('every resource and data source but the custom domain', async (t) => {
  await lifeCycle(t, 'apim', {
    variables: await newCertificate(),
    import: { ignore },
    afterApply(stack) {
      t.match(stack.attributes('azurerm_api_management.this'), {
        gateway_url: 'https://harbour-apis.azure-api.net',
        private_ip_addresses: ['10.0.1.4'],
      })
      t.equal(stack.attributes('azurerm_api_management_api.berths').service_url, 'https://berths.harbour.example')
      t.equal(stack.attributes('azurerm_api_management_api.berths_next').is_current, false)
    },
  })
})
