import { ArmError } from '../../../arm/door.ts'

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
