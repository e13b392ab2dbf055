import t from 'tap'
import { newCertificate } from '../services/network/delivery/certificate.ts'
import { lifeCycle, terraform } from '../support/terraform.ts'

t.jobs = 3

t.test('private DNS links, resolvers and forwarding rulesets', (t) => lifeCycle(t, 'dns-links'))

t.test('a Front Door domain with a certificate from Key Vault', (t) =>
  lifeCycle(t, 'cdn-secret', {
    afterApply: (stack) =>
      t.match(stack.attributes('azurerm_cdn_frontdoor_secret.this').secret, [
        { customer_certificate: [{ subject_alternative_names: ['edge.harbour.example'] }] },
      ]),
  }),
)

// The provider keeps its real waits here, and sleeps for minutes after it deletes the link.
t.test(
  'the provider rides out dns-link-outlives-delete, and dns-operation-pending spares different records',
  async (t) => {
    const scenarios = ['dns-link-outlives-delete', 'dns-operation-pending']
    const stack = await terraform(t, 'dns-quirks', { emulator: { scenarios } })
    await stack.apply()
    await stack.destroy()
    const ofLink = stack.emulator.engine.requests.list().filter(({ url }) => /virtualNetworkLinks\/hub\?/.test(url))
    const deleted = ofLink.findIndex(({ method }) => method === 'DELETE')
    t.match(ofLink[deleted + 1], { method: 'GET', status: 200 }, 'the link was still there after its delete')
  },
)

t.test('Application Gateway, Front Door, Traffic Manager and DNS', async (t) => {
  await lifeCycle(t, 'delivery', {
    variables: await newCertificate(),
    import: {
      // The provider reads none of these back.
      ignore: ['ssl_certificate.data', 'trusted_root_certificate.data', 'cdn_frontdoor_origin_ids'],
      skip: ['azurerm_cdn_frontdoor_custom_domain_association'],
    },
    afterUpdate: (stack) =>
      t.ok(
        stack.emulator.engine.requests.list().some(({ url }) => /\/purge\?/.test(url)),
        'the cache is purged',
      ),
    async afterApply(stack) {
      const { id } = stack.attributes('azurerm_cdn_frontdoor_custom_domain.this')
      const { body } = await stack.emulator.engine.send('GET', `${id}?api-version=2024-02-01`)
      t.equal(body.properties.domainValidationState, 'Approved', 'the TXT record proves the domain')
    },
  })
})

// The provider's importer refuses the letter case of the ID that it gave the rules engine itself.
t.test('classic Front Door', (t) =>
  lifeCycle(t, 'frontdoor-classic', { provider: '3.62.1', import: { skip: ['azurerm_frontdoor_rules_engine'] } }),
)
