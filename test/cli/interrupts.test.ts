import t from 'tap'
import { project, start, userEnvironment } from '../support/command.ts'

// The provisioner outlives the interrupt for a moment, which gives a second one the time to show.
const slow = `resource "terraform_data" "slow" {
  provisioner "local-exec" { command = "trap '' INT; echo half-way; sleep 3" }
}`
const senders = {
  'to the process group, as when a CI job is cancelled': (pid) => process.kill(-pid, 'SIGINT'),
  'to Fauxzure alone': (pid) => process.kill(pid, 'SIGINT'),
  'to both, as timeout sends it': (pid) => [pid, -pid].map((target) => process.kill(target, 'SIGINT')),
}

t.jobs = 3
for (const [name, send] of Object.entries(senders)) {
  t.test(`one interrupt ${name}, reaches Terraform once`, async (t) => {
    const cwd = project(t, { 'main.tf': slow })
    const args = ['run', '--allow-provisioners', 'terraform', 'apply', '-auto-approve', '-no-color']
    const run = start(args, { cwd, env: await userEnvironment(cwd), detached: true })
    await run.sees(/\(local-exec\): half-way/)
    send(run.child.pid)
    const { code, text } = await run.done
    t.match({ code, text }, { code: 1, text: 'Gracefully shutting down' })
    t.notMatch(text, 'Two interrupts')
  })
}

t.test('each interrupt counts, and a command does not outlive a run that is killed', async (t) => {
  const cwd = project(t)
  const count =
    'let n = 0; process.on("SIGINT", () => console.log("got", ++n)); console.log("ready"); setInterval(() => {}, 1e3)'
  const run = start(['run', process.execPath, '-e', count], { cwd, env: await userEnvironment(cwd), detached: true })
  await run.sees(/ready/)
  for (const [at, target] of [-run.child.pid, run.child.pid, -run.child.pid].entries()) {
    const seen = run.sees(new RegExp(`got ${at + 1}`))
    process.kill(target, 'SIGINT')
    await seen
    // Signals that come closer together count as one.
    await new Promise((resolve) => setTimeout(resolve, 1000))
  }
  run.child.kill('SIGKILL')
  t.equal((await run.done).stdout, 'ready\ngot 1\ngot 2\ngot 3\n')
})
