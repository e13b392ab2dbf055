import { defineType, type Service, type Write } from '../../../arm/door.ts'
import { digest } from '../../../common/digest.ts'
import { webEnvelope } from '../errors.ts'

const ORDER = 'Microsoft.CertificateRegistration/certificateOrders'

/** No authority validates the domain here, so an order stays pending. */
export const certificateOrders: Service = {
  conventions: { 'Microsoft.CertificateRegistration': { envelope: webEnvelope } },
  types: [
    defineType({
      type: ORDER,
      regions: ['global'],
      conventions: { needsLocation: true },
      defaults: { properties: { autoRenew: true, keySize: 2048, validityInYears: 1, certificates: {} } },
      shape({ id, resource: { properties } }: Write): void {
        Object.assign(properties, {
          status: 'Pendingissuance',
          domainVerificationToken: digest(id.key).toString('hex', 0, 13),
          isPrivateKeyExternal: Boolean(properties.csr),
          appServiceCertificateNotRenewableReasons: ['ExpirationNotInRenewalTimeRange'],
        })
      },
    }),
  ],
}
