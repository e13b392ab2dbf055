import { isObject } from './json.ts'

export const MASK = '***'

/** How the names of secret fields, headers and settings end. */
const SECRET_NAME =
  /(password|passphrase|secret|(?<!public|partition)key\d?|token|connection[_-]?strings?|credentials?|sasurl|^pfxblob|^(custom|user)?data|^encodedcertificate|^protected(settings|parameters)|^authorization(code)?|^environmentvariables|^tokenbodyparameters|^additionalunattendcontent)$/i
const SETTING = String.raw`(?:\bsig|\bcode|token|password|pwd|secret|key|SharedAccessSignature)=`
/** Each pattern keeps its first group and masks the rest. Every repeat before a secret is bounded, so the cost is linear. */
const SECRETS_IN_TEXT = [
  new RegExp(`(${SETTING}")[^"]+`, 'gi'),
  new RegExp(`(${SETTING}')[^']+`, 'gi'),
  // In a connection string, a password may hold spaces.
  /(;\s?(?:password|pwd)=)[^;"'\n]+/gi,
  new RegExp(String.raw`(${SETTING})[^;&\s"'<]+`, 'gi'),
  // A command line's option, whose value is the next word.
  /((?:^|\s)--?[\w.-]{0,40}(?:password|passphrase|pwd|secret|token|(?:api|access)[_-]?key) {1,9})(?:"[^"]*"|'[^']*'|[^\s"'-]\S*)/gi,
  /(:\/\/[^/\s:@]{1,200}:|:\/\/)[^/\s@]{1,500}(?=@)/g,
  /(\bBearer )[\w.~+/=-]{16,}/g,
  /(<key(?: [^<>]{0,200})?>)[^<]+/g,
  /(name="[^"<>]{0,100}(?:authorization|key|token|secret|password|code)"[^<>]{0,200}>\s{0,200}<value>)[^<]+/gi,
]

/** Masks signatures, keys and passwords inside a URL, a connection string, a policy or a message. */
export function maskText(text: string): string {
  if (!/[=@<]|Bearer |(?:^|\s)-/.test(text)) return text
  return SECRETS_IN_TEXT.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text)
}

function maskAll(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(maskAll)
  if (!isObject(value)) return typeof value === 'string' && value !== '' ? MASK : value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, maskAll(item)]))
}

/**
 * A copy that is safe for logs and reports. Masks the text below fields that are named like secrets, the `value` beside
 * such a `name`, and what is below `secretPaths`, such as `properties.value`. Arrays add nothing to a path.
 */
export function maskSecrets<Value>(value: Value, secretPaths: readonly string[] = [], path = ''): Value {
  if (typeof value === 'string') return maskText(value) as Value
  if (Array.isArray(value)) return value.map((item) => maskSecrets(item, secretPaths, path)) as Value
  if (!isObject(value)) return value
  const name = value.name ?? value.headerName
  const namesSecret = (typeof name === 'string' && SECRET_NAME.test(name)) || path.endsWith('secrets')
  const fields = Object.entries(value).map(([key, item]) => {
    const itemPath = path ? `${path}.${key}` : key
    const isSecret =
      SECRET_NAME.test(key) ||
      (namesSecret && /^(header)?value$/i.test(key)) ||
      secretPaths.some((secret) => secret.toLowerCase() === itemPath.toLowerCase())
    return [key, isSecret ? maskAll(item) : maskSecrets(item, secretPaths, itemPath)]
  })
  return Object.fromEntries(fields) as Value
}
