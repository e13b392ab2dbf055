import { invalidContent, parseBody, refuseExcess, STORED_LIMITS } from '../../../arm/door.ts'
import type { JsonObject } from '../../../common/json.ts'
import { SizeLimit } from '../../../common/size-limit.ts'

const STRING_OR_COMMENT = /"[^"\\]*(?:\\[\s\S][^"\\]*)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g
const NUMBERED_KEY = /["'](\d{1,4})["']\s*:/g

/** Templates may hold comments and strings of several lines, and the Azure CLI sends them as they are, under an unquoted key. */
export async function parseLenientJson(bytes: Buffer | undefined): Promise<JsonObject> {
  const { default: json5 } = await import('json5')
  const text = new TextDecoder()
    .decode(bytes)
    .replace(STRING_OR_COMMENT, (found) => (found.startsWith('"') ? found.replace(/\r?\n/g, '\\n') : found))
  refuseExcess(Buffer.from(text.replace(STRING_OR_COMMENT, '""')))
  // This parser builds objects as a copy does, so what numbered keys will take is counted before it starts.
  const size = new SizeLimit(STORED_LIMITS)
  for (const [, key = ''] of text.matchAll(NUMBERED_KEY)) size.add({ [key]: 0 })
  let strict: string
  try {
    strict = JSON.stringify(json5.parse(text))
  } catch (error) {
    const { lineNumber, columnNumber } = error as { lineNumber?: number; columnNumber?: number }
    throw invalidContent(
      lineNumber
        ? `The JSON is not valid at line ${lineNumber}, position ${columnNumber}`
        : 'The JSON is nested too deeply',
    )
  }
  return parseBody(Buffer.from(strict))
}
