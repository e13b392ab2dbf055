import { join, relative, resolve } from 'node:path'
import { UserError } from '../common/user-error.ts'
import { isInside } from '../system/files.ts'
import { type Configuration, declarations } from '../terraform/configuration.ts'
import { guardProviders, guardSideEffects } from '../wrapper/guards.ts'
import { PrivateFolder, type PrivateFolderOptions } from '../wrapper/private-folder.ts'
import type { Finding } from './report.ts'
import type { Inputs } from './variables.ts'

/** A Terraform folder that `check` runs: the one under test, the old one, or a given one. It is initialised once. */
export class Subject {
  configuration: Configuration
  initialised = false
  private readonly place: PrivateFolder

  /** `shownAs` is how reports name the folder. */
  constructor(
    private readonly options: Required<Pick<PrivateFolderOptions, 'mirrorHome'>> & PrivateFolderOptions,
    readonly inputs: Inputs,
    private readonly shownAs = options.folder,
  ) {
    this.place = new PrivateFolder(options)
    this.configuration = this.place.load()
    const { blocks, ignoredFiles } = this.configuration.root
    const advice = ignoredFiles.length > 0 ? ' Its .tofu files need --tofu.' : ''
    if (blocks.length === 0) throw new UserError(`There are no Terraform files in ${shownAs}.${advice}`)
    this.guard()
  }

  get folder(): string {
    return this.place.folder
  }

  /** The workspace that the user has selected. */
  get workspace(): string {
    return this.place.selectedWorkspace()
  }

  /** Another view of the same folder and data, for a run that may go on beside others. */
  placeAt(mirrorHome: string, stateFolder: string): PrivateFolder {
    return new PrivateFolder({ ...this.options, mirrorHome, stateFolder })
  }

  /** Call after `init`, which may have brought modules that the guards have not seen. */
  reload(): void {
    this.configuration = this.place.load()
    this.guard()
    this.initialised = true
  }

  /** A path that Terraform gave from the root module, as the user would write it. */
  shownPath(path: string): string {
    return join(this.shownAs, path)
  }

  /** Where the resource at an address is declared. */
  locate(address: string | undefined): Pick<Finding, 'address' | 'file' | 'line'> {
    const words = address?.replace(/\[("(\\.|[^"\\])*"|\d+)\]/g, '').split('.') ?? []
    const calls: string[] = []
    while (words[0] === 'module') calls.push(words.splice(0, 2)[1] ?? '')
    const type = words.length > 2 ? (words.shift() ?? '') : 'resource'
    const module = this.configuration.modules.find(({ key }) => key === calls.join('.'))
    const block = module && declarations(module, type).find(({ labels }) => labels.join('.') === words.join('.'))
    if (!block) return { address }
    const { dataFolder } = this.place
    const file = resolve(block.file)
    const path = isInside(dataFolder, file)
      ? join('.terraform', relative(dataFolder, file))
      : relative(this.folder, file)
    return { address, file: this.shownPath(path), line: block.line }
  }

  private guard(): void {
    guardProviders(this.configuration, this.options.allowances)
    guardSideEffects(this.configuration, this.options.allowances)
  }
}
