import * as fc from 'fast-check'
import t from 'tap'
import { layOutPolicy } from '../../../server/services/apim/policies/layout.ts'
import { parsePolicy, toRawXml } from '../../../server/services/apim/policies/parser.ts'
import { elementsOf, escapeXml, MarkupError } from '../../../server/services/apim/xml.ts'

const holds = (t, name, property) => t.resolves(fc.assert(property, { seed: 1, numRuns: 400 }), name)
const joined = (part) => fc.array(part, { maxLength: 5 }).map((parts) => parts.join(''))
const text = (...more) =>
  joined(fc.constantFrom('a', ' ', 'ü', '😀', '<', '>', '</b>', '&', '(', ')', '//', '/*', "'", ...more))

const { code } = fc.letrec((tie) => ({
  code: joined(
    fc.oneof(
      { depthSize: 'small' },
      fc.constantFrom('x', ' + ', ' && ', ' < ', ' > ', '.As<JObject>()', "'\"'", "'\\''", "')'", '\n', ' / '),
      text('{', '}', '\\"', '\\\\', '&amp;').map((inside) => ` "${inside}" `),
      text('{', '}', '""', '\\', '\n').map((inside) => ` @"${inside}" `),
      text('"', '}').map((inside) => ` // ${inside}\n`),
      text('"', '}').map((inside) => ` /* ${inside.replaceAll('/', '')} */ `),
      fc.tuple(text('{{', '}}'), tie('code')).map(([before, hole]) => ` $"${before} {( ${hole})}" `),
      tie('code').map((inside) => `(${inside})`),
      tie('code').map((inside) => `{${inside}}`),
    ),
  ),
}))
const expression = fc.tuple(code, fc.boolean()).map(([inside, isBlock]) => (isBlock ? `@{${inside}}` : `@(${inside})`))
const documentWith = (value, quote = '"') =>
  `<policies><!-- @(" --><a b=${quote}${value}${quote}>${value}</a><last /></policies>`
const outline = (root) =>
  [...elementsOf(root)].map(({ name, attributes, text }) => [name, { ...attributes }, text.trim()])

t.test('properties', async (t) => {
  await holds(
    t,
    'a raw expression comes through whole, in an attribute and as text',
    fc.property(expression, fc.constantFrom('"', "'"), (value, quote) => {
      const [element] = parsePolicy(documentWith(value, quote), 'rawxml').root.children
      return element.attributes.b === value && element.text === value
    }),
  )
  await holds(
    t,
    'escaping and unescaping give the raw text back',
    fc.property(
      expression,
      (value) => toRawXml(parsePolicy(documentWith(value), 'rawxml').xml) === documentWith(value),
    ),
  )
  await holds(
    t,
    'an escaped expression reads alike in both formats',
    fc.property(expression, fc.constantFrom('xml', 'rawxml'), (value, format) => {
      const escaped = escapeXml(value, /[&<>"'\n]/g)
      return parsePolicy(documentWith(escaped), format).root.children[0].attributes.b === value
    }),
  )
  await holds(
    t,
    'positions refer to the text that was given, with a BOM and CRLF too',
    fc.property(expression, (value) => {
      const source = documentWith(value).replaceAll('\n', '\r\n')
      const { line, column } = parsePolicy(`\uFEFF${source}`, 'rawxml').root.children[1]
      return source.split('\n')[line - 1].startsWith('last />', column - 1)
    }),
  )
  await holds(
    t,
    'the layout changes no meaning, and is stable',
    fc.property(expression, fc.constantFrom('"', "'"), (value, quote) => {
      const { root, xml } = parsePolicy(documentWith(value, quote), 'rawxml')
      const laidOut = layOutPolicy(xml)
      const isSame = JSON.stringify(outline(parsePolicy(laidOut, 'xml').root)) === JSON.stringify(outline(root))
      return isSame && layOutPolicy(laidOut) === laidOut
    }),
  )
  const fragment = fc.constantFrom(
    '<a',
    '<a>',
    '</a>',
    '>',
    '/>',
    ' b=',
    '"',
    "'",
    '@(',
    '@{',
    ')',
    '}',
    '$',
    '&',
    '&#x110000;',
    '<!--',
    '<![CDATA[',
    '<?',
    '\n',
    '😀',
  )
  await holds(
    t,
    'any text gives a tree or a markup error',
    fc.property(fc.array(fragment, { maxLength: 14 }), fc.constantFrom('xml', 'rawxml'), (parts, format) => {
      try {
        return parsePolicy(parts.join(''), format).root.name === 'a'
      } catch (error) {
        return error instanceof MarkupError && error.position.line >= 1 && error.position.column >= 1
      }
    }),
  )
})

t.test('errors name their place', async (t) => {
  t.throws(() => parsePolicy('<a>\n  <b c="@("open)" />\n</a>', 'rawxml'), /not closed. Line 2, position 9/)
  t.throws(
    () => parsePolicy('<a b="@("😀" + "<")">\n</c>', 'rawxml'),
    /Missing end tag for element a. Line 2, position 1/,
  )
  t.throws(() => parsePolicy('<a>'.repeat(101), 'rawxml'), /nested more than 100 deep/)
})

t.test('a body keeps its markup', async (t) => {
  const body = '<set-body template="liquid">\n <b>{% if a < 1 %}&nbsp;</b></set-body>'
  const { root, xml } = parsePolicy(`<inbound>${body}</inbound>`, 'rawxml')
  t.equal(root.children[0].innerXml, '\n <b>{% if a &lt; 1 %}&amp;nbsp;</b>')
  t.match(layOutPolicy(xml), root.children[0].innerXml)
})
