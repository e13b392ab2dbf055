import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { BuildOptions, Plugin, PluginBuild } from 'esbuild'
import { packagePath } from '../server/package-files.ts'
import { buildTypes } from './build-types.ts'
import { thirdPartyNotices } from './licences/notices.ts'
import { build, bundledFiles } from './recorded-build.ts'

const outdir = packagePath('dist')

const common: BuildOptions = {
  absWorkingDir: packagePath(''),
  outdir,
  bundle: true,
  platform: 'node',
  target: 'node26',
  logLevel: 'warning',
  // Less text to parse at start-up. Names stay, so that a stack trace can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 500,
}

/** Node loads CommonJS sooner than a module, and V8 can keep its compiled code. */
const script: BuildOptions = {
  ...common,
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': '__url', 'import.meta.resolve': 'undefined' },
  banner: { js: `'use strict';const __url=require('node:url').pathToFileURL(__filename).href;` },
}

/** Large, and not needed by an ordinary run. Each gets a file of its own, which is read on first use. */
const RARE_LIBRARIES = [
  '@fastify/ajv-compiler',
  '@fastify/fast-json-stringify-compiler',
  '@fastify/swagger',
  '@fastify/swagger-ui',
  'js-yaml',
  'light-my-request',
  'node-forge',
  'pino',
  're2js',
  'undici',
]
const fileNameOf = (library: string): string => library.replace('@', '').replace('/', '-')

const rareLibrariesApart: Plugin = {
  name: 'rare-libraries-apart',
  setup(bundler: PluginBuild): void {
    bundler.onResolve({ filter: new RegExp(`^(${RARE_LIBRARIES.join('|')})$`) }, ({ path, kind }) =>
      kind === 'entry-point' ? undefined : { path: `./${fileNameOf(path)}.cjs`, external: true },
    )
  },
}

rmSync(outdir, { recursive: true, force: true })
// Every file lands directly in dist/, which is where `packagePath` expects to be.
await Promise.all([
  build({
    ...script,
    entryPoints: {
      cli: 'server/cli/launch.ts',
      commands: 'server/cli/main.ts',
      'terraform-shim': 'server/wrapper/shim.ts',
      ...Object.fromEntries(RARE_LIBRARIES.map((library) => [fileNameOf(library), library])),
    },
    plugins: [rareLibrariesApart],
  }),
  build({
    ...common,
    format: 'esm',
    entryPoints: { index: 'server/library/index.ts', msw: 'server/library/msw.ts' },
    external: ['msw'],
    splitting: true,
    chunkNames: '[name]-[hash]',
    // Bundled CommonJS libraries expect these.
    banner: {
      js: `import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url),__dirname=import.meta.dirname;`,
    },
  }),
  build({
    absWorkingDir: packagePath('server/control/dashboard'),
    entryPoints: ['main.tsx', 'style.css', 'index.html', 'icon.svg'],
    outdir: resolve(outdir, 'dashboard'),
    loader: { '.html': 'copy', '.svg': 'copy' },
    bundle: true,
    minify: true,
    format: 'esm',
  }),
])
cpSync(packagePath('node_modules/@fastify/swagger-ui/static'), join(outdir, 'swagger-ui'), {
  recursive: true,
  filter: (path: string): boolean => !/\.map$|swagger-ui\.js$/.test(path),
})
buildTypes(join(outdir, 'types'))
writeFileSync(join(outdir, 'THIRD-PARTY-NOTICES.txt'), thirdPartyNotices(bundledFiles))
