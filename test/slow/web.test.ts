import t from 'tap'
import { lifeCycle } from '../support/terraform.ts'

t.test('environments, zip deployments, functions and public certificates', (t) =>
  lifeCycle(t, 'web-waits', {
    import: { ignore: ['zip_deploy_file'] },
    afterApply(stack) {
      t.same(stack.outputs(), {
        inbound_addresses: ['10.30.1.4'],
        function_url: 'https://func-waits.azurewebsites.net/api/hello',
      })
      const pushes = stack.emulator.engine.requests.list().filter(({ url }) => url.includes('/api/zipdeploy'))
      t.same(pushes.map(({ url, status }) => `${status} ${new URL(url).hostname}`).sort(), [
        '202 app-isolated.scm.ase-waits.appserviceenvironment.net',
        '202 app-waits.scm.azurewebsites.net',
      ])
    },
  }),
)

t.test('web apps, function apps, domains, certificates and static sites', (t) =>
  lifeCycle(t, 'web-apps', {
    import: {
      // Azure never returns these.
      ignore: [
        'azurerm_app_service_certificate.password',
        'azurerm_app_service_certificate.pfx_blob',
        'azurerm_app_service_managed_certificate.custom_hostname_binding_id',
        'azurerm_static_web_app.basic_auth.password',
        'azurerm_static_web_app_custom_domain.validation_type',
      ],
    },
    afterApply(stack) {
      t.match(stack.outputs(), {
        shop_host: 'app-shop.azurewebsites.net',
        certificate_hosts: ['*.shop.example'],
        function_key: /^[\w-]{50,}$/,
      })
    },
  }),
)

t.test('the legacy resources, swaps and hybrid connections', (t) =>
  lifeCycle(t, 'web-legacy', { import: { ignore: ['azurerm_static_site_custom_domain.validation_type'] } }),
)
