import t from 'tap'
import { lifeCycle } from '../support/terraform.ts'

t.jobs = 3

for (const provider of ['4.74.0', '3.62.1']) {
  const ignore = ['azurerm_key_vault_certificate.certificate']
  t.test(`Key Vault on ${provider}`, (t) => lifeCycle(t, 'neighbours-vault', { provider, import: { ignore } }))
}

t.test('roles, management groups, locks and diagnostic settings', (t) => lifeCycle(t, 'neighbours-governance'))

t.test('messaging, caches, registries and databases', (t) => lifeCycle(t, 'neighbours-backends', { import: false }))

const blobSource = ['source_content', 'parallelism', 'size'].map((name) => `azurerm_storage_blob.${name}`)

for (const provider of ['4.74.0', '3.62.1']) {
  t.test(`storage on ${provider}`, (t) =>
    lifeCycle(t, 'neighbours-storage', { provider, import: { ignore: blobSource } }),
  )
}

t.test('monitoring and Relay', (t) => lifeCycle(t, 'neighbours-monitor'))

const passwords = ['linux_virtual_machine', 'windows_virtual_machine', 'linux_virtual_machine_scale_set'].map(
  (type) => `azurerm_${type}.admin_password`,
)

t.test('machines and scale sets', (t) =>
  lifeCycle(t, 'neighbours-compute', { import: { ignore: passwords, skip: ['azurerm_virtual_machine'] } }),
)
