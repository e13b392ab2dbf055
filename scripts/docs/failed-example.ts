// Why one of the provider's examples did not pass, in a short sentence.
import type { ConformanceResult } from '../conformance/results.ts'

interface Kind {
  readonly pattern: RegExp
  /** Takes the groups of the pattern. */
  readonly words: (...groups: string[]) => string
}

/**
 * The first that fits is used. A recorded cause is cut off at a fixed length, so each pattern also takes what ends
 * the part that it quotes: a part that was cut does not match.
 */
const KINDS: readonly Kind[] = [
  {
    pattern: /^# (\S+) (will be updated|must be replaced)/,
    words: (address, change) =>
      `Right after the apply, Terraform wants to ${change.endsWith('updated') ? 'update' : 'replace'} \`${address}\`.`,
  },
  { pattern: /^# (\S+) (?:will|must) be /, words: (address) => `The plan after the apply changes \`${address}\`.` },
  {
    pattern: /FauxzureHostNotAllowed: .*?https?:\/\/([^/\s]+)\//,
    words: (host) => `It links to a file on \`${host}\`, which Fauxzure fetches only with \`--allow-host\`.`,
  },
  {
    pattern: /a resource with the ID "[^"]*\/([^/"]+)" already exists/,
    words: (name) => `It creates \`${name}\`, which exists already.`,
  },
  {
    pattern: /the Resource Group still contains Resources/,
    words: () => 'The provider does not delete the resource group, because resources are left in it.',
  },
  {
    pattern: /ResourceGroupNotFound: Resource group '([^']+)'/,
    words: (name) => `It uses the resource group \`${name}\`, which does not exist.`,
  },
  {
    pattern: /ParentResourceNotFound: .*? of type '([^']+)'/,
    words: (type) => `It creates a \`${type}\` in a parent that does not exist.`,
  },
  { pattern: /(?:unexpected status |StatusCode=)404\b/, words: () => 'It asks for something that does not exist.' },
  { pattern: /^Error: ([\w ]+?) was not found/, words: (kind) => `It looks up a ${kind} that does not exist.` },
  {
    // The provider's SDKs quote an answer in two ways, each with the message in quotes.
    pattern: /\bCode(?:="|":")(\w+)"[ ,"]+Message(?:="|":")([^"\\]+?)\.?"/,
    words: (code, message) => `Fauxzure refuses a request with \`${code}\`: "${message}".`,
  },
  { pattern: /with error: (\w+): /, words: (code) => `Fauxzure refuses a request with \`${code}\`.` },
  {
    pattern: /(?:unexpected status |StatusCode=)(\d{3})\b/,
    words: (status) => `Fauxzure answers a request with status ${status}.`,
  },
  { pattern: /^Error: `(\w+)` must /, words: (name) => `The provider itself rejects the value of \`${name}\`.` },
  {
    pattern: /^Error: ([\w ]+) is no longer supported/,
    words: (what) => `The provider itself rejects it, because Azure has ended the ${what}.`,
  },
]

export function whyItFailed({ cause = '' }: Pick<ConformanceResult, 'cause'>): string {
  for (const { pattern, words } of KINDS) {
    const found = pattern.exec(cause)
    if (found) return words(...found.slice(1))
  }
  return 'It fails with an error of another kind.'
}
