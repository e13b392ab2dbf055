import type { JsonObject } from '../common/json.ts'
import { maskText } from '../common/secrets.ts'
import { type ResourceId, topLevelOf } from './ids.ts'

export interface ErrorExtras {
  /** Azure's `details`. Terraform hides them, and the request log shows them. */
  readonly details?: JsonObject[]
  readonly target?: string
  /** Further facts for a service's own envelope, such as the `ExtendedCode` of Microsoft.Web. */
  readonly fields?: JsonObject
  readonly headers?: Record<string, string>
  /** The whole body of the answer, for a data plane whose errors have a format of their own. */
  readonly body?: string | object
  /** Resource Manager itself answers, in its own envelope, before the service is reached. */
  readonly fromResourceManager?: boolean
  /** Azure accepts the request, and the error arrives through the long-running operation. */
  readonly async?: boolean
  /** The name of the rule that refused. */
  readonly rule?: string
}

/** An error as Azure gives it. Throwing one undoes the write that it interrupts. */
export class ArmError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly extras: ErrorExtras = {},
  ) {
    // Errors are ordinary answers here, and a stack would cost more than the rest of a 404.
    const limit = Error.stackTraceLimit
    Error.stackTraceLimit = 0
    super(message)
    Error.stackTraceLimit = limit
  }
}

/** The inside of Resource Manager's envelope, which is also the `error` of a failed operation. */
export function errorBody({ code, message, extras }: ArmError): JsonObject {
  return { code, message, target: extras.target, details: extras.details }
}

/** The message with its details, which some services keep the cause in. */
export function wholeMessage({ message, extras }: ArmError): string {
  return [message, ...(extras.details ?? []).map((detail) => detail.message)].join(' ')
}

export function resourceManagerError(status: number, code: string, message: string): ArmError {
  return new ArmError(status, code, message, {
    fromResourceManager: true,
    headers: { 'x-ms-failure-cause': 'gateway' },
  })
}

export function groupNotFound(name: string): ArmError {
  return resourceManagerError(404, 'ResourceGroupNotFound', `Resource group '${name}' could not be found.`)
}

/** The ID from its namespace on, as Resource Manager's messages print it. */
export function shortName(id: ResourceId): string {
  return `${id.namespace}${id.id.slice(topLevelOf(id).id.lastIndexOf(`/${id.namespace}/`) + id.namespace.length + 1)}`
}

export function resourceNotFound(id: ResourceId): ArmError {
  const message = `The Resource '${shortName(id)}' under resource group '${id.group?.name ?? '<null>'}' was not found. For more details please go to https://aka.ms/ARMResourceNotFoundFix`
  return resourceManagerError(404, 'ResourceNotFound', message)
}

export function parentNotFound(child: ResourceId, action: 'read' | 'write' | 'delete'): ArmError {
  const type = child.type.slice(child.namespace.length + 1)
  const message = `Failed to perform '${action}' on resource(s) of type '${type}', because the parent resource '${child.parent?.id}' could not be found.`
  return resourceManagerError(404, 'ParentResourceNotFound', message)
}

export function invalidContent(reason: string): ArmError {
  const message = `The request content was invalid and could not be deserialized: '${reason}'.`
  return resourceManagerError(400, 'InvalidRequestContent', message)
}

export const NOT_IMPLEMENTED = 'FauxzureNotImplemented'

/** For what Azure has and Fauxzure lacks. 501 is the one server error that clients do not retry. */
export function notImplemented(what: string): ArmError {
  return new ArmError(501, NOT_IMPLEMENTED, `Fauxzure does not implement ${what}.`, { fromResourceManager: true })
}

/** For the emulator's own failures. A 5xx would be retried until the timeout, and look like a hang. */
export function emulatorFailure(code: string, message: string): ArmError {
  return new ArmError(422, code, maskText(message), { fromResourceManager: true })
}
