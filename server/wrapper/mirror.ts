import fs, { type Dirent } from 'node:fs'
import { dirname, isAbsolute, join, parse, relative, resolve, sep } from 'node:path'
import { isFolder, isInside, linkOnce, readJson, writeText } from '../system/files.ts'

/** The folder that stands for the root of the file system. */
export const mirrorTop = 'fauxzure-mirror'

/** What the mirror has in place of the user's entry, if there is one. */
export type Addition = { text: string } | { linkTo: string } | 'nothing'

export interface MirrorContents {
  /** These and the folders above them become real folders of links. Any other folder is one link. */
  folders: readonly string[]
  /** By the path that they would have outside the mirror. */
  additions: ReadonlyMap<string, Addition>
}

/** Where a path leads, with every link on the way followed. */
export interface Landing {
  path: string
  isPrivate: boolean
}

const terraformsOwn = /\.tfstate($|\.)|^\.terraform(\.lock\.hcl)?$|^\.fauxzure$/
const configurationFile = /\.(tf|tofu|tfvars|tftest)(\.json|\.hcl)?$/
const neverOpened = new Set(['.git', 'node_modules'])
const onWindows = process.platform === 'win32'
/** As many as Linux follows in one path. */
const maxLinks = 40

/** State and working data stay out of the mirror. A file such as `storage.tfstate.tf` is neither. */
function isHidden(name: string): boolean {
  return terraformsOwn.test(name) && !configurationFile.test(name)
}

function entriesOf(folder: string): Map<string, Dirent> {
  try {
    return new Map(fs.readdirSync(folder, { withFileTypes: true }).map((entry) => [entry.name, entry]))
  } catch {
    // A folder above the project may forbid listing; the way down through it is known without that.
    return new Map()
  }
}

function entryAt(path: string): fs.Stats | undefined {
  return isFolder(dirname(path)) ? fs.lstatSync(path, { throwIfNoEntry: false }) : undefined
}

function isSmallAndReadable(path: string): boolean {
  try {
    fs.closeSync(fs.openSync(path, 'r'))
    return fs.statSync(path).isFile() && fs.statSync(path).size < 100_000_000
  } catch {
    return false
  }
}

function ancestry(path: string): string[] {
  return dirname(path) === path ? [path] : [...ancestry(dirname(path)), path]
}

/**
 * A view of the user's files in which Terraform can run without seeing its real state or adding anything to them.
 * The folders above are mirrored too, so `../modules` resolves. What Terraform creates here stays here.
 */
export class Mirror {
  private readonly top: string
  private readonly manifest: string
  private children = new Map<string, Set<string>>()
  private additions: MirrorContents['additions'] = new Map()
  /** What the copies and added files were made from, which tells them from the files that Terraform wrote. */
  private placed: Record<string, string> = {}

  constructor(home: string) {
    fs.mkdirSync(home, { recursive: true })
    this.top = join(fs.realpathSync(home), mirrorTop)
    this.manifest = join(home, 'placed.json')
  }

  pathOf(realPath: string): string {
    return resolve(join(this.top, realPath.replace(/^(\w):/, '$1')))
  }

  /** The user's path that a path in the mirror stands for. Any other stands for itself. */
  realPathOf(path: string): string {
    if (!isInside(this.top, path)) return path
    const route = relative(this.top, path)
    return onWindows ? route.replace(/^\w/, '$&:') : `/${route}`
  }

  /** Brings the mirror up to date. When little has changed, that costs two listings for each real folder. */
  sync({ folders, additions }: MirrorContents): void {
    const steps = folders.flatMap(ancestry).filter(isFolder)
    const own = new Set([...new Set(steps)].flatMap((step) => ancestry(fs.realpathSync(step))))
    this.children = new Map([...own].map((folder) => [folder, new Set()]))
    for (const folder of own) if (dirname(folder) !== folder) this.children.get(dirname(folder))?.add(folder)
    this.additions = additions
    this.placed = readJson(this.manifest) ?? {}
    for (const root of own) if (dirname(root) === root) this.syncFolder(root)
    writeText(this.manifest, JSON.stringify(this.placed))
  }

  /**
   * Makes a path safe to write to or to delete, by following it as the system will. Each link of the mirror's that leads
   * to a folder of the user's becomes a folder of links, and one at the path's end becomes a copy.
   */
  claim(path: string, privateFolders: readonly string[] = []): Landing {
    const isPrivate = (place: string): boolean => [this.top, ...privateFolders].some((each) => isInside(each, place))
    const stepsOf = (text: string): string[] => text.slice(parse(text).root.length).split(onWindows ? /[\\/]/ : sep)
    const steps = stepsOf(path)
    let current = parse(path).root
    for (let links = 0; steps.length > 0;) {
      const next = join(current, steps.shift() ?? '')
      if (!entryAt(next)?.isSymbolicLink()) current = next
      else if (++links > maxLinks) throw new Error(`${path} leads through too many links`)
      else if (isInside(this.top, next) && !(fs.existsSync(next) && isPrivate(fs.realpathSync(next))))
        current = this.cutLink(next)
      else {
        const target = fs.readlinkSync(next)
        steps.unshift(...stepsOf(target))
        if (isAbsolute(target)) current = parse(target).root
      }
    }
    return { path: current, isPrivate: isPrivate(current) }
  }

  /** Makes real folders of a folder in the mirror and of those below it. */
  openTree(path: string): void {
    if (!isFolder(path)) return
    const { path: mirrored, isPrivate } = this.claim(path)
    for (const [name, entry] of isPrivate ? entriesOf(this.realPathOf(mirrored)) : []) {
      if (entry.isDirectory() && !neverOpened.has(name) && !isHidden(name)) this.openTree(join(mirrored, name))
    }
  }

  /** Replaces a link that leads out of the mirror, and gives the place in the mirror that now stands for its target. */
  private cutLink(path: string): string {
    if (!isFolder(path) || fs.realpathSync(path).split(sep).some(isHidden)) {
      if (isSmallAndReadable(path)) this.replaceWithCopy(path, path)
      else fs.rmSync(path)
      return path
    }
    const folder = fs.realpathSync(path)
    for (const step of ancestry(folder)) if (!this.isOpen(step)) this.open(step)
    if (this.pathOf(folder) !== path) {
      fs.rmSync(path)
      linkOnce(this.pathOf(folder), path)
    }
    return this.pathOf(folder)
  }

  private isOpen(folder: string): boolean {
    const mirrored = this.pathOf(folder)
    return isFolder(mirrored) && fs.realpathSync(mirrored) === mirrored
  }

  /** The folder is made aside, since Terraform may be reading through the link that it replaces. */
  private open(folder: string): void {
    const scratch = fs.mkdtempSync(`${this.manifest}.`)
    for (const [name, theirs] of entriesOf(folder)) {
      const [path, mirrored] = [join(folder, name), join(scratch, name)]
      if (isHidden(name)) continue
      if (!onWindows || isFolder(path)) linkOnce(this.targetFor(path, theirs), mirrored)
      else if (isSmallAndReadable(path)) fs.copyFileSync(path, mirrored)
    }
    fs.rmSync(this.pathOf(folder), { force: true })
    fs.renameSync(scratch, this.pathOf(folder))
  }

  /** Touches only direct entries of a folder that is known not to be a link, so it cannot reach the user's files. */
  private syncFolder(folder: string): void {
    fs.mkdirSync(this.pathOf(folder), { recursive: true, mode: 0o700 })
    const [theirs, ours] = [entriesOf(folder), entriesOf(this.pathOf(folder))]
    const added = [...this.additions.keys()].filter((path) => dirname(path) === folder)
    const below = this.children.get(folder) ?? []
    const names = [...added, ...below].map((path) => relative(folder, path))
    for (const name of new Set([...theirs.keys(), ...ours.keys(), ...names])) {
      this.syncEntry(join(folder, name), isHidden(name) ? undefined : theirs.get(name), ours.get(name))
    }
  }

  private syncEntry(path: string, theirs: Dirent | undefined, ours: Dirent | undefined): void {
    const addition = this.additions.get(path)
    if (addition === 'nothing') {
      this.remove(path, ours)
    } else if (addition && 'text' in addition) {
      if (ours?.isSymbolicLink()) this.remove(path, ours)
      writeText(this.pathOf(path), addition.text)
      this.placed[path] = 'added'
    } else if (addition) {
      this.link(path, addition.linkTo, ours)
    } else if (this.children.has(path) || (ours?.isDirectory() && (!theirs || theirs.isDirectory()))) {
      if (!ours?.isDirectory()) this.remove(path, ours)
      this.syncFolder(path)
    } else if (!theirs) {
      if (ours?.isSymbolicLink() || path in this.placed) this.remove(path, ours)
    } else if (ours?.isFile() && !(path in this.placed) && !this.hasChangedSinceWritten(path)) {
      // What Terraform wrote stays, as it would have replaced the user's file.
    } else if (onWindows && !isFolder(path)) {
      // Linking to a file takes a privilege there. Large and locked files, as at the top of a drive, are left out.
      if (isSmallAndReadable(path)) this.copy(path)
    } else {
      this.link(path, this.targetFor(path, theirs), ours)
    }
  }

  private hasChangedSinceWritten(path: string): boolean {
    const theirs = [fs.lstatSync(path), ...(fs.existsSync(path) ? [fs.statSync(path)] : [])]
    return theirs.some(({ ctimeMs }) => ctimeMs > fs.lstatSync(this.pathOf(path)).ctimeMs) || isFolder(path)
  }

  /** A link of the user's to a folder that the mirror has opened leads there in the mirror too. */
  private targetFor(path: string, theirs: Dirent): string {
    if (!theirs.isSymbolicLink() || !isFolder(path)) return path
    const destination = fs.realpathSync(path)
    return this.children.has(destination) || this.isOpen(destination) ? this.pathOf(destination) : path
  }

  private remove(path: string, ours: Dirent | undefined): void {
    if (ours) fs.rmSync(this.pathOf(path), { recursive: true, force: true })
    delete this.placed[path]
  }

  private link(path: string, target: string, ours: Dirent | undefined): void {
    const mirrored = this.pathOf(path)
    if (ours?.isSymbolicLink() && resolve(fs.readlinkSync(mirrored)) === resolve(target)) return
    this.remove(path, ours)
    linkOnce(target, mirrored)
  }

  private copy(path: string): void {
    const { mtimeMs, size } = fs.statSync(path)
    if (this.placed[path] !== `${mtimeMs} ${size}`) this.replaceWithCopy(this.pathOf(path), path)
    this.placed[path] = `${mtimeMs} ${size}`
  }

  /** Renaming replaces a link, where copying onto it would write to the user's file. */
  private replaceWithCopy(mirrored: string, source: string): void {
    const scratch = `${this.manifest}.copy.${process.pid}`
    fs.copyFileSync(source, scratch, fs.constants.COPYFILE_FICLONE)
    fs.renameSync(scratch, mirrored)
  }
}
