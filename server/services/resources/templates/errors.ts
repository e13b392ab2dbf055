import { ArmError, defineRules } from '../../../arm/door.ts'

export const deploymentRules = defineRules({}, 'Microsoft.Resources/deployments', {
  'deployment-active': {
    summary: 'A deployment is replaced or deleted while it is still running.',
    status: 409,
    code: 'DeploymentActive',
    evidence: ['https://github.com/microsoft/mwt-ds/issues/29'],
  },
  'deployment-secret-unavailable': {
    summary: "A parameter's secret is missing or disabled, or its vault is not enabled for template deployment.",
    code: 'KeyVaultParameterReferenceSecretRetrieveFailed',
  },
})

/** A template that Resource Manager cannot work with. */
export function invalidTemplate(reason: string): ArmError {
  return new ArmError(400, 'InvalidTemplate', `Deployment template validation failed: '${reason}'.`)
}

/** Interrupts an evaluation that needs an answer from Azure. The deployment gets it, and evaluates again. */
export class NeedsAnswer {
  constructor(
    readonly method: 'GET' | 'POST',
    readonly resourceId: string,
    readonly url: string,
    readonly body?: object,
  ) {}

  get key(): string {
    return JSON.stringify([this.method, this.url.toLowerCase(), this.body])
  }
}
