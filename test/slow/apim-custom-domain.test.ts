// A file of its own for the long form, in which the provider waits five minutes before and after each change.
import t from 'tap'
import { newCertificate } from '../services/network/delivery/certificate.ts'
import { lifeCycle } from '../support/terraform.ts'

t.test('a custom domain', async (t) => {
  const { pfx } = await newCertificate()
  const options = { variables: { pfx }, import: { ignore: ['gateway.certificate'] } }
  await lifeCycle(t, 'apim-custom-domain', options)
})
