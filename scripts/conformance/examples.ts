import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { UserError, unknownName } from '../../server/common/user-error.ts'
import { isFolder, readText } from '../../server/system/files.ts'

export interface Example {
  /** The resource's name without `azurerm_`. */
  name: string
  /** Undefined for a page that has no example. */
  configuration: string | undefined
}

export interface Selection {
  only?: string
  match?: string
  /** A file whose lines are `GROUP<tab>NAME`. */
  list?: string
  group?: string
}

/** The first block of code under "Example Usage", with a provider block if it lacks one. */
function exampleIn(page: string): string | undefined {
  const code = page.match(/^##+ Example Usage[\s\S]*?^```\w*\s*\n([\s\S]*?)^```/im)?.[1]
  return code && (/^provider "azurerm"/m.test(code) ? code : `provider "azurerm" {\n  features {}\n}\n\n${code}`)
}

function listedNames({ list, group }: Selection): string[] | undefined {
  if (!list) return undefined
  const text = readText(list)
  if (text === undefined) throw new UserError(`There is no file ${list}.`)
  const rows = text
    .split(/\r?\n/)
    .filter((line) => /^[^#\s]/.test(line))
    .map((line) => line.trim().split('\t'))
  const groups = [...new Set(rows.map(([first = '']) => first))]
  if (group && !groups.includes(group)) throw unknownName('group', group, groups)
  return rows.filter(([first]) => !group || first === group).map((row) => row[1] ?? row[0] ?? '')
}

/** Reads the chosen examples from a checkout of the provider. Each way of choosing narrows the others. */
export function readExamples(checkout: string, selection: Selection): Example[] {
  const folder = join(checkout, 'website', 'docs', 'r')
  if (!isFolder(folder)) throw new UserError(`${checkout} is not a checkout of the provider: it has no website/docs/r.`)
  const pages = new Map(readdirSync(folder).map((file) => [file.replace(/\..*/, ''), join(folder, file)]))
  const only = selection.only?.split(',').map((name) => name.replace(/^azurerm_/, ''))
  const listed = listedNames(selection)
  const names = (only ?? listed ?? [...pages.keys()])
    .filter((name) => !listed || listed.includes(name))
    .filter((name) => new RegExp(selection.match ?? '').test(name))
  if (names.length === 0) throw new UserError('No example is chosen.')
  return names.map((name) => {
    const page = pages.get(name)
    if (!page) throw unknownName('resource', name, [...pages.keys()])
    return { name, configuration: exampleIn(readText(page) ?? '') }
  })
}
