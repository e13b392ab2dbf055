import { stripVTControlCharacters } from 'node:util'

/** Lines up columns for a terminal. The last column is left as it is, so long text does not widen the rest. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (cell = ''): number => stripVTControlCharacters(cell).length
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => widthOf(row[column])))) ?? []
  const pad = (cell: string, column: number): string => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell))
  return rows.map((row) => row.map(pad).join('  ').trimEnd())
}
