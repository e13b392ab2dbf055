// What Microsoft.Web no longer creates.
import { azureDocs, defineRules, type Service } from '../../arm/door.ts'
import { ENVIRONMENT } from './conventions.ts'
import { WEB_RULES } from './errors.ts'

const rules = defineRules(WEB_RULES, ENVIRONMENT, {
  'web-environment-v2-retired': {
    summary: 'An App Service Environment v1 or v2 is created.',
    when: { kind: ['ASEV1', 'ASEV2'] },
    retiredFrom: '2024-08-31',
    template: "App Service Environment '{0}' cannot be created, because the kind {1} is retired.",
    message: ['{name}', '{kind}'],
    evidence: [
      azureDocs('articles/app-service/environment/app-service-app-service-environment-network-architecture-overview'),
    ],
    wayOut: 'Use azurerm_app_service_environment_v3, or the kind ASEV3, in a delegated subnet.',
  },
})

export const webRetirements: Service = { rules: [rules] }
