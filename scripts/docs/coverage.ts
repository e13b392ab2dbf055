import type { TypeRegistry } from '../../server/arm/resource-type.ts'
import { readInventory } from '../conformance/inventory.ts'
import { type ConformanceResult, readResults } from '../conformance/results.ts'
import { whyItFailed } from './failed-example.ts'
import { code, groupBy, page, plain, table } from './markdown.ts'

const LEVELS = ['verified', 'modelled', 'stored'] as const

interface Row {
  readonly name: string
  readonly category: string
  readonly level: (typeof LEVELS)[number]
  readonly example: ConformanceResult | undefined
}

function rowsOf(types: TypeRegistry, applied: readonly string[]): Row[] {
  const results = readResults()
  return Object.entries(readInventory()).map(([name, { category, type }]) => {
    const isStored = type !== undefined && types.get(type).entry !== undefined && !types.get(type).isModelled
    const level = isStored ? 'stored' : applied.includes(name) ? 'verified' : 'modelled'
    return { name, category, level, example: results[name] }
  })
}

function summary(title: string, rows: Row[]): string[] {
  const examples = rows.flatMap(({ example }) => example ?? [])
  const counts = LEVELS.map((level) => String(rows.filter((row) => row.level === level).length))
  return [title, ...counts, `${examples.filter(({ passed }) => passed).length} of ${examples.length}`]
}

function listing(rows: Row[]): string {
  return LEVELS.flatMap((level) => {
    const names = rows.filter((row) => row.level === level).map(({ name }) => code(name.replace('azurerm_', '')))
    return names.length > 0 ? `**${level}:** ${names.join(', ')}` : []
  }).join('\n\n')
}

/** `applied` has the resources that Terraform applied in a test that passed. */
export function coveragePage(types: TypeRegistry, applied: readonly string[]): string {
  const rows = rowsOf(types, applied)
  const categories = groupBy(rows, ({ category }) => category)
  const failures = rows.flatMap(({ name, example }) =>
    example && !example.passed ? [[code(name), example.step ?? '', plain(whyItFailed(example))]] : [],
  )
  const neighbours = types
    .all()
    .filter(
      ({ name, isModelled }) =>
        isModelled && /^(?!Microsoft\.(Network|Web|ApiManagement|Cdn)\/)[^/]+\/[^/]+$/i.test(name),
    )
  return page(
    'Coverage',
    'The resources of azurerm 4.74.0 in the categories that Fauxzure covers.',
    table(
      ['Level', 'Meaning'],
      [
        [
          'verified',
          'Modelled, and real Terraform applied it in a test that passed. CI runs those tests and checks this list',
        ],
        ['modelled', "It has Azure's defaults, computed fields and refusals, tested with HTTP requests"],
        [
          'stored',
          'It is kept and returned as it was sent, with the header `x-fauxzure-not-modelled`. So is any type of another namespace',
        ],
      ],
    ),
    table(
      ['Category', ...LEVELS, 'Examples that pass'],
      [...categories.map(([title, group]) => summary(title, group)), summary('All', rows)],
    ),
    "An example is the first one on a resource's page in the provider's documentation, where that is valid and needs no existing resource. It passes if the apply succeeds, the next plan is empty and the destroy succeeds. The results come from `npm run conformance -- PATH_TO_PROVIDER_CLONE --record`.",
    ...categories.flatMap(([title, group]) => [`## ${title}`, listing(group)]),
    '## Neighbours',
    `These types and their children are modelled just deeply enough for Terraform: ${neighbours
      .map(({ name }) => code(name))
      .sort()
      .join(', ')}.`,
    ...(failures.length > 0
      ? [
          '## Examples that do not pass',
          'The start of each error is recorded in `scripts/conformance/results.json`.',
          table(['Resource', 'Step', 'What went wrong'], failures),
        ]
      : []),
  )
}
