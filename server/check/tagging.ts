import { isObject } from '../common/json.ts'
import type { Engine } from '../engine/engine.ts'
import type { Instance } from '../terraform/state.ts'

const outsideTag = { 'fauxzure-check': 'added-outside-terraform' }
const maxTags = 50

/** Adds a tag to each taggable resource, as a person or a policy might. Returns how many there were. */
export function tagFromOutside({ cloud }: Engine, instances: readonly Instance[]): number {
  let tagged = 0
  for (const id of new Set(instances.filter(({ attributes }) => 'tags' in attributes).map(({ id }) => id))) {
    const stored = cloud.get(id)
    // A DNS record set keeps its tags as metadata. Other things without a location have no Azure tags at all.
    const isRecordSet = /dnszones\/\w+$/i.test(stored?.type ?? '') && !stored?.location
    if (!stored || !(isRecordSet || stored.location) || Object.keys(stored.tags ?? {}).length >= maxTags) continue
    cloud.update(id, (resource) => {
      const { metadata } = resource.properties
      if (isRecordSet)
        resource.properties.metadata = { ...(isObject(metadata) ? metadata : {}), fauxzure_check: 'added' }
      else resource.tags = { ...resource.tags, ...outsideTag }
    })
    tagged++
  }
  return tagged
}
