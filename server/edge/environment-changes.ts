/** What to do to an environment so that a process talks to the emulator and cannot talk to Azure. */
export interface EnvironmentChanges {
  set: Record<string, string>
  /** Variables of the base environment that must go. None of them is in `set`. */
  unset: string[]
}

const HIDDEN =
  /^(ARM_|AZURE_|AZURESUBSCRIPTION_|MSI_|IDENTITY_(ENDPOINT|HEADER|SERVER)|IMDS_|ACTIONS_ID_TOKEN_|TFC_AZURE_)|^((NO|ALL|FTP|HTTPS?|WSS?|GRPC|NO_GRPC|NPM_CONFIG(_HTTPS|_NO)?)_PROXY|SYSTEM_ACCESSTOKEN|SYSTEM_OIDCREQUESTURI|servicePrincipal(Id|Key)|idToken)$/i
/** Settings that change what a provider does, and say nothing of who it is or where it calls. */
const KEPT = new RegExp(
  `^(AZURE_HTTP_USER_AGENT|ARM_(${[
    'PROVIDER_ENHANCED_VALIDATION\\w*',
    'SKIP_PROVIDER_REGISTRATION',
    'RESOURCE_PROVIDER_REGISTRATIONS',
    '\\w+POINTZERO_BETA',
    'STORAGE_USE_AZUREAD',
    'FEATURES_\\w+',
    'ENABLE_PREFLIGHT',
    'DISABLE_DEFAULT_OUTPUT',
    'IGNORE_NO_OP_CHANGES',
    'PRESERVE_RESOURCE_ID_CASING',
    '(DISABLE_TERRAFORM_)?PARTNER_ID',
    '(DISABLE_)?CORRELATION_REQUEST_ID',
  ].join('|')}))$`,
)

/** The changes that give an environment these settings, and take away every other credential and proxy. */
export function imposing(set: Record<string, string>, base: NodeJS.ProcessEnv): EnvironmentChanges {
  const port = set.FAUXZURE_URL?.replace(/.*:/, '')
  const namesEmulator = (name: string): boolean =>
    name.startsWith('ARM_METADATA_HOST') && [`localhost:${port}`, `127.0.0.1:${port}`].includes(base[name] ?? '')
  const mustGo = (name: string): boolean => HIDDEN.test(name) && !KEPT.test(name) && !namesEmulator(name)
  return { set, unset: Object.keys(base).filter((name) => mustGo(name) && !(name in set)) }
}

export function applyChanges(base: NodeJS.ProcessEnv, { set, unset }: EnvironmentChanges): NodeJS.ProcessEnv {
  return { ...Object.fromEntries(Object.entries(base).filter(([name]) => !unset.includes(name))), ...set }
}
