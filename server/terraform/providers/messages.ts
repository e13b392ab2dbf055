// The little of the plugin protocol that is read here: protobuf messages, whose values are in MessagePack.
import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire'
import { decode, encode } from '@msgpack/msgpack'

export type Attributes = Record<string, unknown>

const frameHeaderBytes = 5
const typeNameField = 1
const settingsField = 2
/** Those of resources and of data sources. */
const schemaMapFields = [2, 3]
const mapKeyField = 1
const messagePackField = 1

function framed(message: Uint8Array): Buffer {
  const header = Buffer.alloc(frameHeaderBytes)
  header.writeUInt32BE(message.length, 1)
  return Buffer.concat([header, message])
}

/** A message in which one field of bytes has been through `change`. */
function changeField(message: Uint8Array, wanted: number, change: (bytes: Uint8Array) => Uint8Array): Uint8Array {
  const [reader, writer] = [new BinaryReader(message), new BinaryWriter()]
  while (reader.pos < reader.len) {
    const [field, type] = reader.tag()
    writer.tag(field, type)
    if (field === wanted && type === WireType.LengthDelimited) writer.bytes(change(reader.bytes()))
    else writer.raw(reader.skip(type))
  }
  return writer.finish()
}

function fieldOf(message: Uint8Array, wanted: number): Uint8Array {
  const reader = new BinaryReader(message)
  while (reader.pos < reader.len) {
    const [field, type] = reader.tag()
    if (field === wanted && type === WireType.LengthDelimited) return reader.bytes()
    reader.skip(type)
  }
  return new Uint8Array()
}

/** The resource type that a call is about. */
export function typeNameIn(body: Buffer): string {
  return Buffer.from(fieldOf(body.subarray(frameHeaderBytes), typeNameField)).toString()
}

/** The provider block that a call to configure holds. The rest of that call differs between a plan and an apply. */
export function settingsIn(body: Buffer): string {
  return Buffer.from(fieldOf(body.subarray(frameHeaderBytes), settingsField)).toString('latin1')
}

/** The attributes of the resource that one field of a call or a reply holds. None before a create or after a delete. */
export function attributesIn(body: Buffer, field: number): Attributes {
  const packed = fieldOf(fieldOf(body.subarray(frameHeaderBytes), field), messagePackField)
  return (packed.length > 0 && (decode(packed) as Attributes | null)) || {}
}

/** Sets a text attribute of that resource. The other bytes stay, since decoding would drop a content's byte order mark. */
export function withAttribute(body: Buffer, field: number, name: string, text: string): Buffer {
  const current = attributesIn(body, field)[name]
  if (typeof current !== 'string' || current === text) return body
  const entry = (value: string): Buffer => Buffer.concat([encode(name), encode(value)])
  const message = changeField(body.subarray(frameHeaderBytes), field, (value) =>
    changeField(value, messagePackField, (packed) => {
      const at = Buffer.from(packed).indexOf(entry(current))
      if (at < 0) throw new Error(`${name} is encoded in an unknown way`)
      return Buffer.concat([packed.subarray(0, at), entry(text), packed.subarray(at + entry(current).length)])
    }),
  )
  return framed(message)
}

/**
 * A provider's schema with only the named resources and data sources. Terraform spends most of a short command on
 * reading azurerm's. If one of the names is not there, all stay, so that Terraform can say which was meant.
 */
export function schemaOf(body: Buffer, typeNames: ReadonlySet<string>): Buffer {
  const [reader, writer] = [new BinaryReader(body.subarray(frameHeaderBytes)), new BinaryWriter()]
  const missing = new Set(typeNames)
  while (reader.pos < reader.len) {
    const [field, type] = reader.tag()
    const value = reader.skip(type)
    if (schemaMapFields.includes(field)) {
      const name = Buffer.from(fieldOf(new BinaryReader(value).bytes(), mapKeyField)).toString()
      if (!typeNames.has(name)) continue
      missing.delete(name)
    }
    writer.tag(field, type).raw(value)
  }
  return missing.size > 0 ? body : framed(writer.finish())
}
