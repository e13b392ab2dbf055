import { resolve } from 'node:path'
import { type BuildOptions, build as esbuild } from 'esbuild'

/** Every file that a `build` has put into a bundle. */
export const bundledFiles = new Set<string>()

/** esbuild's `build`, which also notes what it has bundled. */
export async function build(options: BuildOptions): Promise<void> {
  const { metafile } = await esbuild({ ...options, metafile: true })
  for (const { inputs } of Object.values(metafile.outputs)) {
    for (const file of Object.keys(inputs)) bundledFiles.add(resolve(options.absWorkingDir ?? '', file))
  }
}
