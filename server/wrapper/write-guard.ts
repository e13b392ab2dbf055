// The local and archive providers write to paths that only Terraform can work out, so each path is looked at here, on
// its way to the provider. Where it would lead to a file of the user's, the way is changed first.
import { existsSync, lstatSync } from 'node:fs'
import { isAbsolute, join, normalize, relative, sep } from 'node:path'
import { cacheFolder } from '../system/cache-folder.ts'
import { isInside, readText, shortHash, writeText } from '../system/files.ts'
import { attributesIn, typeNameIn, withAttribute } from '../terraform/providers/messages.ts'
import type { Reply } from '../terraform/providers/plugin-process.ts'
import type { Interceptor } from '../terraform/providers/relay.ts'
import type { Mirror } from './mirror.ts'
import { pathArguments, temporaryFolders } from './written-files.ts'

export interface WriteGuardOptions {
  mirror: Mirror
  /** The user's Terraform folder. */
  folder: string
  /** Where a file goes that has no place in the mirror. */
  movedFiles: string
  /** Terraform's own private folders, to which the mirror links. */
  privateFolders: readonly string[]
  /** Set when the user has let the provider write anywhere: the files and folders of theirs that are spared even so. */
  spared: readonly string[] | undefined
}

/** For each call that touches the disk, the kind of block and the fields of the request that hold one. */
const diskCalls: Record<string, { block: string; fields: number[] }> = {
  ApplyResourceChange: { block: 'resource', fields: [2, 3] },
  ReadResource: { block: 'resource', fields: [2] },
  ReadDataSource: { block: 'data', fields: [2] },
}
const replyField = 1

function identityOf(path: string): string | undefined {
  const found = lstatSync(path, { bigint: true, throwIfNoEntry: false })
  return found && `${found.ino} ${found.size} ${found.mtimeNs}`
}

/** Holds what a file in the temporary folder looked like when a provider had written it. */
function recordOf(path: string): string {
  return cacheFolder('temporary-files', shortHash(path))
}

/** A file may go in the temporary folder for other programs to find, if it replaces nothing and is no part of the project. */
function isFreeTemporaryFile(path: string, project: string): boolean {
  const entryOf = (folder: string, inside: string): string | undefined => relative(folder, inside).split(sep)[0]
  const isApart = temporaryFolders().some(
    (folder) => isInside(folder, path) && entryOf(folder, path) !== entryOf(folder, project),
  )
  return isApart && identityOf(path) === (existsSync(path) ? readText(recordOf(path)) : undefined)
}

export function writeGuard(options: WriteGuardOptions): Interceptor {
  const { mirror, folder, movedFiles, privateFolders, spared } = options
  const fromRoot = (path: string): string => (isAbsolute(path) ? path : `${mirror.pathOf(folder)}${sep}${path}`)

  /** The path to give the provider in place of the one that it was asked for. */
  function safePath(asked: string, temporaryFiles: Set<string>): string {
    const theirs = mirror.realPathOf(normalize(fromRoot(asked)))
    if (spared && !spared.some((path) => isInside(path, theirs))) return theirs
    const landing = mirror.claim(fromRoot(asked), privateFolders)
    // The providers make the file's folder by the path's text, in which ".." after a link means something else.
    const isPlain = mirror.claim(normalize(fromRoot(asked)), privateFolders).path === landing.path
    if (landing.isPrivate) return isPlain ? asked : landing.path
    if (spared) return landing.path
    const moved = join(movedFiles, landing.path.replace(/^\w:/, ''))
    if (existsSync(moved) || !isFreeTemporaryFile(landing.path, folder)) return moved
    temporaryFiles.add(landing.path)
    return landing.path
  }

  return async (call, forward): Promise<Reply> => {
    const { block, fields = [] } = diskCalls[call.path.replace(/.*\//, '')] ?? {}
    const name = block && pathArguments.get(`${block} ${typeNameIn(call.body)}`)
    if (!name) return forward(call)

    const temporaryFiles = new Set<string>()
    let [{ body }, asked] = [call, '']
    for (const field of fields) {
      const { [name]: path, source_dir: archived } = attributesIn(body, field)
      // Older versions of the archive provider follow no link to a folder.
      if (typeof archived === 'string') mirror.openTree(fromRoot(archived))
      if (typeof path !== 'string') continue
      asked = path
      body = withAttribute(body, field, name, safePath(path, temporaryFiles))
    }
    const reply = await forward({ ...call, body })
    for (const path of temporaryFiles) writeText(recordOf(path), identityOf(path) ?? '')
    return asked ? { ...reply, body: withAttribute(reply.body, replyField, name, asked) } : reply
  }
}
