import type { FastifyError, FastifyReply, FastifyRequest, FastifySchemaValidationError } from 'fastify'
import { UserError } from '../common/user-error.ts'
import { letSenderFinish, refusalBody } from '../edge/refusals.ts'
import { SettingError } from '../scenario-engine/settings.ts'

const CODES: Record<number, string> = {
  404: 'NotFound',
  405: 'MethodNotAllowed',
  413: 'RequestTooLarge',
  500: 'FauxzureInternalError',
}

export function withStatus(statusCode: number, error: UserError): UserError {
  return Object.assign(error, { statusCode })
}

export function sendError(error: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
  const status = error.statusCode ?? (error instanceof UserError ? 400 : 500)
  const message =
    status === 413
      ? `The body is larger than ${request.routeOptions.bodyLimit / 1024} KB, and was not read.`
      : error.message
  const target = error instanceof SettingError ? error.path.join('.') : ''
  letSenderFinish(reply)
  const { error: body } = refusalBody(CODES[status] ?? 'InvalidRequest', message)
  reply.code(status).send({ error: { ...body, ...(target && { target }) } })
}

/** Words the first difference between a request and its route's schema. */
export function explainMismatch([first]: FastifySchemaValidationError[], part: string): Error {
  const stray = first?.params.additionalProperty
  const field = `${part}${first?.instancePath.replaceAll('/', '.')}`
  if (stray) return new UserError(`${field} has the unknown field ${JSON.stringify(stray)}.`)
  const demand = first?.instancePath === '/subscription' ? "must be one subscription's ID" : first?.message
  return new UserError(`${field} ${demand}.`)
}
