import { fstatSync, readSync } from 'node:fs'
import { DAMAGED, UnrecognisedProgram } from './unrecognised-program.ts'

/** A stretch of the file, which is read only on demand. */
export interface Region {
  /** Where it starts in the file. */
  position: number
  size: number
  read(offset: number, length: number): Buffer
}

export interface Section extends Region {
  name: string
  /** Where it starts in memory. */
  address: number
}

export interface Elf {
  /** ELF's number for the processor. */
  machine: number
  entryAddress: number
  sections: Section[]
}

/** "\x7fELF", 64 bits, little-endian, version 1, and System V, which is what Go writes for Linux. */
const SIGNATURE = Buffer.from('7f454c4602010100', 'hex')
const FILE_HEADER_SIZE = 64
const SEGMENT_HEADER_SIZE = 56
const SECTION_HEADER_SIZE = 64
const TYPE_WITHOUT_BYTES = 8

/** Inexact above 2^53, where no value passes a check of bounds anyway. */
export function readUInt64(bytes: Buffer, offset: number): number {
  return Number(bytes.readBigUInt64LE(offset))
}

/** The text that starts at an offset and ends before a zero byte. */
export function readName(names: Buffer, offset: number): string {
  return names.toString('latin1', offset, names.indexOf(0, offset))
}

function checkBounds(offset: number, length: number, size: number): void {
  if (offset < 0 || length < 0 || offset + length > size) throw new UnrecognisedProgram(DAMAGED)
}

function regionOf(descriptor: number, position: number, size: number): Region {
  const read = (offset: number, length: number): Buffer => {
    checkBounds(offset, length, size)
    const bytes = Buffer.allocUnsafe(length)
    checkBounds(0, length, readSync(descriptor, bytes, 0, length, position + offset))
    return bytes
  }
  return { position, size, read }
}

/** Reads the headers of an open 64-bit Linux program, and makes sure that all of its parts are there. */
export function readElf(descriptor: number): Elf {
  const file = regionOf(descriptor, 0, fstatSync(descriptor).size)
  if (!file.read(0, Math.min(SIGNATURE.length, file.size)).equals(SIGNATURE)) {
    throw new UnrecognisedProgram('it is not a 64-bit Linux program')
  }
  const header = file.read(0, FILE_HEADER_SIZE)
  for (let index = 0; index < header.readUInt16LE(56); index++) {
    const segment = file.read(readUInt64(header, 32) + index * SEGMENT_HEADER_SIZE, SEGMENT_HEADER_SIZE)
    checkBounds(readUInt64(segment, 8), readUInt64(segment, 32), file.size)
  }

  const sectionHeader = (index: number): Buffer =>
    file.read(readUInt64(header, 40) + index * SECTION_HEADER_SIZE, SECTION_HEADER_SIZE)
  const contentOf = (entry: Buffer): Region => {
    const [position, size] = [readUInt64(entry, 24), readUInt64(entry, 32)]
    checkBounds(position, size, file.size)
    return regionOf(descriptor, position, size)
  }

  const nameTable = contentOf(sectionHeader(header.readUInt16LE(62)))
  const names = nameTable.read(0, nameTable.size)
  const sections: Section[] = []
  // The first header is a placeholder, and conda-forge's packaging writes over it.
  for (let index = 1; index < header.readUInt16LE(60); index++) {
    const entry = sectionHeader(index)
    if (entry.readUInt32LE(4) === TYPE_WITHOUT_BYTES) continue
    sections.push({ ...contentOf(entry), name: readName(names, entry.readUInt32LE(0)), address: readUInt64(entry, 16) })
  }
  return { machine: header.readUInt16LE(18), entryAddress: readUInt64(header, 24), sections }
}
