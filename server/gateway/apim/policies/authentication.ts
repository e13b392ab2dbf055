import { DEFAULT_TENANT_ID } from '../../../arm/caller.ts'
import { same } from '../../../arm/ids.ts'
import { stableGuid } from '../../../common/digest.ts'
import { signToken, TOKEN_LIFETIME_SECONDS } from '../../../edge/tokens.ts'
import type { ApiManagement } from '../../../services/apim/service/model.ts'
import { setHeader } from '../../traffic/messages.ts'
import { PolicyError } from '../errors.ts'
import type { Execution, Step } from '../execution.ts'
import type { Compiler, Source } from '../source.ts'

interface Principal {
  tenantId?: string
  principalId?: string
  clientId?: string
  userAssignedIdentities?: Record<string, Principal>
}

function setAuthorization({ draft, request, journey }: Execution, scheme: string, credential: string): void {
  journey.conceal(credential)
  setHeader((draft ?? request).headers, 'authorization', [`${scheme} ${credential}`])
}

function basic(source: Source): Step {
  const [name, password] = [source.text('username'), source.text('password')]
  return (execution: Execution): void =>
    setAuthorization(execution, 'Basic', Buffer.from(`${name(execution)}:${password(execution)}`).toString('base64'))
}

/** The system's own identity, unless a client ID names one of the user's. */
function claimsOf({ identity }: ApiManagement, clientId: string): object | undefined {
  const own = (identity ?? {}) as Principal
  const chosen = clientId
    ? Object.values(own.userAssignedIdentities ?? {}).find((one) => same(one.clientId, clientId))
    : own
  const [oid, tid] = [chosen?.principalId, own.tenantId ?? DEFAULT_TENANT_ID]
  if (!oid) return undefined
  const appid = chosen?.clientId ?? stableGuid('client', oid)
  return { iss: `https://sts.windows.net/${tid}/`, appid, oid, sub: oid, tid, idtyp: 'app', ver: '1.0' }
}

function managedIdentity(source: Source): Step {
  const [resource, clientId] = [source.text('resource'), source.text('client-id')]
  const [variable, ignoresError] = [source.fixed('output-token-variable-name'), source.flag('ignore-error')]
  return async (execution: Execution): Promise<void> => {
    const claims = claimsOf(execution.host.service, clientId(execution))
    if (!claims && !ignoresError(execution))
      throw new PolicyError(500, 'ManagedIdentityTokenFailure', 'The service does not have this managed identity.')
    const iat = Math.floor(execution.now() / 1000)
    const times = { iat, nbf: iat, exp: iat + TOKEN_LIFETIME_SECONDS }
    const token = claims && (await signToken({ aud: resource(execution), ...claims, ...times }))
    if (variable) execution.variables.set(variable, token ?? null)
    if (token) setAuthorization(execution, 'Bearer', token)
  }
}

export const authenticationPolicies: Record<string, Compiler> = {
  'authentication-basic': basic,
  'authentication-managed-identity': managedIdentity,
}
