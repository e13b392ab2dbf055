import assert from 'node:assert/strict'
import fs from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import t from 'tap'
import {
  hasKnownSleeps,
  UnrecognisedProgram,
  writeCopyWithShortWaits,
} from '../../server/terraform/short-waits/copy.ts'
import { instructionEnd } from '../../server/terraform/short-waits/x64-lengths.ts'
import { project } from '../support/command.ts'
import { assemble, azurermWaits, caller, copyOf, SECOND, WAIT_FOR_STATE } from './short-waits-program.ts'

const programs = [assemble('x64', azurermWaits), assemble('arm64', azurermWaits)]
const [program] = programs

/** The reason why a program is refused, if it is. Any other error, and any stray file, fails the test. */
function refusal(folder: string, bytes: Buffer, source?: string): string | undefined {
  try {
    fs.rmSync(copyOf(folder, bytes, source))
  } catch (error) {
    if (error instanceof UnrecognisedProgram) return error.message
    throw error
  } finally {
    assert.deepEqual(fs.readdirSync(folder), ['original'])
  }
}

function replaced(before: Buffer | string, after: Buffer | string): Buffer {
  const bytes = Buffer.from(program)
  bytes.set(Buffer.from(after), program.indexOf(before))
  return bytes
}

function withByte(position: number, value: number): Buffer {
  return Buffer.from(program).fill(value, position, position + 1)
}

t.test('the sleeps of four providers are known', async (t) => {
  const known = ['hashicorp/azurerm', 'azure/azapi', 'hashicorp/azuread', 'hashicorp/time']
  t.strictSame([...known, 'hashicorp/random', 'someone/azurerm', 'constructor'].filter(hasKnownSleeps), known)
})

t.test('a read-only original stays as it is, and its copy can be run', async (t) => {
  const folder = project(t, { original: program, copy: 'an older copy' })
  const [original, copy] = [join(folder, 'original'), join(folder, 'copy')]
  fs.chmodSync(original, 0o444)
  writeCopyWithShortWaits('hashicorp/azurerm', original, copy)
  t.ok(fs.readFileSync(original).equals(program))
  t.equal(fs.statSync(copy).size, program.length)
  t.doesNotThrow(() => fs.accessSync(copy, fs.constants.X_OK))
  t.strictSame(fs.readdirSync(folder), ['copy', 'original'])
})

t.test('a copy that cannot be put in place leaves nothing behind', async (t) => {
  const folder = project(t, { 'copy/in-the-way': '' })
  t.throws(() => copyOf(folder, program), { syscall: 'rename' })
  t.strictSame(fs.readdirSync(folder), ['copy', 'original'])
})

t.test('a program that is not fully recognised is refused with a reason', async (t) => {
  const folder = project(t)
  const [, ...otherWaits] = azurermWaits
  const withStateTimers = (count: number) =>
    assemble('x64', [caller(`${WAIT_FOR_STATE}.func1`, 'time.After', ...Array(count).fill(SECOND)), ...otherWaits])
  const cases: [Buffer, string][] = [
    [Buffer.alloc(0), 'it is not a 64-bit Linux program'],
    [Buffer.from('#!/bin/sh\nexec provider "$@"\n'), 'it is not a 64-bit Linux program'],
    [replaced('\x7fELF', Buffer.from('cffaedfe', 'hex')), 'it is not a 64-bit Linux program'],
    [withByte(4, 1), 'it is not a 64-bit Linux program'],
    [withByte(18, 243), 'it is for neither x64 nor arm64'],
    [withByte(24, 16), 'Go did not link it for Linux'],
    [replaced('_linux', '_plan9'), 'Go did not link it for Linux'],
    [replaced('.gopclntab', '.something'), 'it is not a Go program'],
    [
      replaced(Buffer.from('f1ffffff', 'hex'), Buffer.of(0xf2)),
      'it was built with a Go that is older than 1.18, or unknown',
    ],
    [replaced('debugCallV2', 'debugCallV3'), 'it lacks runtime.debugCallV2'],
    [replaced(Buffer.from('48b8', 'hex'), Buffer.of(0xc5)), 'it has an unknown instruction in a function that waits'],
    [assemble('x64', otherWaits), 'it lacks WaitForStateContext'],
    [withStateTimers(0), 'its WaitForStateContext waits in an unknown way'],
    [withStateTimers(3), 'its WaitForStateContext waits in an unknown way'],
  ]
  for (const [bytes, reason] of cases) t.equal(refusal(folder, bytes), reason, reason)
  t.equal(refusal(folder, program, 'hashicorp/time'), 'it lacks time_sleep')
  t.equal(refusal(folder, program, 'hashicorp/random'), 'its sleeps are not known')
  t.equal(refusal(folder, withStateTimers(2)), undefined)
})

t.test('a truncated program is always refused', async (t) => {
  const folder = project(t)
  const isRefused = (whole: Buffer, length: number) =>
    refusal(folder, whole.subarray(0, length % whole.length)) !== undefined
  await fc.assert(fc.property(fc.constantFrom(...programs), fc.nat(), isRefused), { seed: 15, numRuns: 500 })
})

t.test('damage gives a refusal or a copy, and never another error', async (t) => {
  const folder = project(t)
  const damage = fc.array(fc.tuple(fc.nat(), fc.uint8Array({ minLength: 1, maxLength: 8 })), { minLength: 1 })
  const reasons = new Set<string | undefined>()
  const tryDamaged = (whole: Buffer, changes: [number, Uint8Array][]) => {
    const bytes = Buffer.from(whole)
    for (const [position, noise] of changes) Buffer.from(noise).copy(bytes, position % bytes.length)
    reasons.add(refusal(folder, bytes))
  }
  await fc.assert(fc.property(fc.constantFrom(...programs), damage, tryDamaged), { seed: 15, numRuns: 2000 })
  t.ok(reasons.size > 8, 'the damage reaches many different checks')
})

t.test('x64 instructions are measured in each of their forms', async (t) => {
  const instructions = {
    ret: 'c3',
    'jbe short': '7610',
    'jbe near': '0f8610000000',
    'cmp rsp, [r14 + 16]': '493b6610',
    'lea rax, [rip + 1]': '488d0501000000',
    'mov rax, [rsp + 256]': '488b842400010000',
    'mov rax, fs:[-8]': '64488b0425f8ffffff',
    'mov rax, 1 (64 bits)': '48b80100000000000000',
    'mov word [rax], 1': '66c7000100',
    'sub rsp, 8': '4883ec08',
    'test byte [rax], 1': 'f60001',
    'test eax, 1': 'f7c001000000',
    'neg rax': '48f7d8',
    'movups [rsp], xmm15': '440f113c24',
    'roundsd xmm0, xmm0, 1': '660f3a0bc001',
    'lock cmpxchg [rbx], ecx': 'f00fb10b',
  }
  for (const [name, bytes] of Object.entries(instructions)) {
    t.equal(instructionEnd(Buffer.from(`90${bytes}90`, 'hex'), 1), 1 + bytes.length / 2, name)
  }
})
