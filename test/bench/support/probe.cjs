// Loaded into a measured process, to tell the benchmark what that process alone has used.
function usage() {
  const { user, system } = process.cpuUsage()
  return { cpuSeconds: (user + system) / 1e6, ...process.memoryUsage() }
}

process.on('message', (message) => {
  if (message === 'collect') globalThis.gc()
  process.send(usage())
})
process.channel.unref()
