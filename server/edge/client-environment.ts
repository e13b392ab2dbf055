import { UserError } from '../common/user-error.ts'
import { azureCliProfile } from './azure-cli-profile.ts'
import { caBundleVariables } from './ca-bundles.ts'
import { loadCertificates } from './certificates.ts'
import { type EnvironmentChanges, imposing } from './environment-changes.ts'
import { DOWNLOAD_USER } from './forwarding.ts'
import { DEFAULT_ACCOUNT, GUID } from './identity.ts'
import { MANAGED_IDENTITY_PATH } from './sign-in.ts'

export interface ClientOptions {
  /** The emulator's URL, such as `http://127.0.0.1:4580`. */
  url: string
  /** The environment that the child would otherwise get. By default, this process's. */
  base?: NodeJS.ProcessEnv
  /** By default `FAUXZURE_SUBSCRIPTION_ID`, or else a fixed one. */
  subscriptionId?: string
  /** The emulator's CAs in PEM. By default this user's, which is right for an emulator in this process. */
  authorities?: string[]
}

const PROXY_VARIABLES = ['HTTPS_PROXY', 'HTTP_PROXY', 'ALL_PROXY']

async function ownAuthorities(): Promise<string[]> {
  const { localCa, customDomainCa } = await loadCertificates()
  return [localCa, customDomainCa]
}

function inBothCases(names: string[], value: string): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => [name, name.toLowerCase()]).map((name) => [name, value]))
}

function credentialVariables(subscriptionId: string, url: string): Record<string, string> {
  const { tenantId, clientId, clientSecret } = DEFAULT_ACCOUNT
  const values = {
    SUBSCRIPTION_ID: subscriptionId,
    TENANT_ID: tenantId,
    CLIENT_ID: clientId,
    CLIENT_SECRET: clientSecret,
  }
  return {
    ...Object.fromEntries(
      ['ARM', 'AZURE'].flatMap((prefix) => Object.entries(values).map(([name, value]) => [`${prefix}_${name}`, value])),
    ),
    // Clients ask a machine's managed identity for a real token without any proxy, unless it is moved.
    ARM_MSI_ENDPOINT: `${url}${MANAGED_IDENTITY_PATH}`,
    AZURE_POD_IDENTITY_AUTHORITY_HOST: url,
  }
}

/**
 * The proxy, CA, credential and polling variables for a child process.
 * @example spawn('az', args, { env: applyChanges(process.env, await clientEnvironment({ url })) })
 */
export async function clientEnvironment(options: ClientOptions): Promise<EnvironmentChanges> {
  const { base = process.env } = options
  const { origin: url, hostname } = new URL(options.url)
  const subscriptionId = options.subscriptionId ?? (base.FAUXZURE_SUBSCRIPTION_ID || DEFAULT_ACCOUNT.subscriptionId)
  if (!GUID.test(subscriptionId))
    throw new UserError(`The subscription ID ${JSON.stringify(subscriptionId)} is not a GUID.`)
  const authorities = options.authorities ?? (await ownAuthorities())
  const direct = new Set(['localhost', '127.0.0.1', '::1', hostname.replace(/[[\]]/g, '')])

  const set: Record<string, string> = {
    FAUXZURE_URL: url,
    ...inBothCases(PROXY_VARIABLES, url),
    ...inBothCases(['NO_PROXY'], [...direct].join(',')),
    NODE_USE_ENV_PROXY: '1',
    ...(await caBundleVariables(authorities, base)),
    ...credentialVariables(subscriptionId, url),
    AZURE_CONFIG_DIR: await azureCliProfile(subscriptionId),
    AZURE_CORE_COLLECT_TELEMETRY: 'false',
    AZURE_CORE_SURVEY_MESSAGE: 'false',
    AZURE_CORE_ENCRYPT_TOKEN_CACHE: 'false',
    CHECKPOINT_DISABLE: '1',
    GO_AZURE_SDK_SKIP_POLLING_DELAY: 'true',
  }
  // From Go 1.27, this makes SSL_CERT_FILE count on macOS and Windows too.
  if (process.platform !== 'linux')
    set.GODEBUG = [base.GODEBUG, 'x509sslcertoverrideplatform=1'].filter(Boolean).join(',')
  return imposing(set, base)
}

/** Variables for `terraform init` alone: they let it download modules and providers from any host but Azure's. */
export function downloadVariables(url: string): Record<string, string> {
  return inBothCases(PROXY_VARIABLES, url.replace('://', `://${DOWNLOAD_USER}@`))
}
