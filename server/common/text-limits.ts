// Parsed text takes up to a hundred times its size, so long text is measured before a parser sees it.

/** Shorter text harms no parser, and is measured afterwards. */
const SHORT_TEXT = 65_536
export const [QUOTE, BACKSLASH, COMMA, OPENING, CLOSING] = Buffer.from('"\\,{}')
/** Turns a square bracket into a curly one. */
export const CURLY = 0x20

/** Why JSON text must not be parsed, as in "The body ...", if there is a reason. */
export function jsonExcess(bytes: Uint8Array, maxDepth: number, maxValues: number): string | undefined {
  if (bytes.length < SHORT_TEXT) return undefined
  let [depth, values, isInString] = [0, 0, false]
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number
    if (byte === QUOTE) isInString = !isInString
    else if (isInString) at += byte === BACKSLASH ? 1 : 0
    else if ((byte | CURLY) === CLOSING) depth--
    else if (byte === COMMA || (byte | CURLY) === OPENING) {
      if (byte !== COMMA && ++depth > maxDepth) return `is nested more than ${maxDepth} deep`
      if (++values > maxValues) return `has more than ${maxValues} values`
    }
  }
  return undefined
}
