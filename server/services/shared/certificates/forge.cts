// Hooks are synchronous, and only `require` loads a library both on first use and without waiting.
export = (): typeof import('node-forge') => require('node-forge')
