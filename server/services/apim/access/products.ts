import type { Cloud } from '../../../arm/cloud.ts'
import { lastSegment } from '../../../arm/ids.ts'
import { defineRules } from '../../../arm/rules/rule.ts'
import { type Call, extendType, type Removal, type Resource, type Service, type Write } from '../../../arm/service.ts'
import type { Answer } from '../../../common/http.ts'
import { currentIdOf } from '../apis/revision-ids.ts'
import { defineEntity } from '../entity.ts'
import { defineLink, defineNamedLink, linkHolders, removeLinks } from '../links.ts'
import { listAsChildren } from '../listing.ts'
import { containerIdOf, generatedName, SERVICE } from '../scope.ts'
import { refuseField, VALIDATION } from '../validation.ts'
import { removeSubscriptions, subscriptionsOf } from './subscriptions.ts'

export interface Product {
  displayName?: string
  state?: string
  subscriptionRequired?: boolean
  approvalRequired?: boolean
  subscriptionsLimit?: number
  groups?: object[]
}

const rules = defineRules(VALIDATION, 'products', {
  'apim-open-product-with-limits': {
    summary: 'A product that needs no subscription is given approvalRequired or subscriptionsLimit.',
    basis: 'reported',
    evidence: [
      'https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.74.0/internal/services/apimanagement/api_management_product_resource.go',
    ],
  },
  'apim-api-in-two-open-products': {
    summary: 'An API is put into a second product that needs no subscription.',
    types: ['products', 'products/apis'],
    basis: 'reported',
    evidence: [
      'https://techcommunity.microsoft.com/t5/azure-paas-blog/using-api-management-open-product-to-manage-access-control-with/ba-p/2898754',
    ],
  },
})

/** The products that hold an API, in any of its revisions. */
export function productsOfApi(cloud: Cloud, apiId: string): Resource<Product>[] {
  return linkHolders(cloud, currentIdOf(apiId), 'products').flatMap((id) => cloud.get<Product>(id) ?? [])
}

function checkOpenProducts(cloud: Cloud, link: Resource): void {
  const holders = productsOfApi(cloud, String(link.properties.linkedId))
  if (holders.filter(({ properties }) => !properties.subscriptionRequired).length < 2) return
  refuseField(
    cloud,
    rules['apim-api-in-two-open-products'],
    'aid',
    'API cannot be added to more than one open products.',
  )
}

function shape({ cloud, method, resource: { properties } }: Write<Product>): void {
  if (properties.subscriptionRequired) {
    properties.approvalRequired ??= false
    return
  }
  if (method === 'PUT' && (properties.approvalRequired || properties.subscriptionsLimit !== undefined)) {
    cloud.refuse(
      rules['apim-open-product-with-limits'],
      'Cannot provide values for approvalRequired and subscriptionsLimit when subscriptionRequired is set to false in the request payload',
    )
  }
  delete properties.approvalRequired
  delete properties.subscriptionsLimit
}

/** Where there are users, a new product is visible to the administrators, and the administrator subscribes to it. */
function welcomeAdministrator({ cloud, id, resource, previous }: Write<Product>): void {
  const container = containerIdOf(id.id)
  if (previous || !cloud.get(`${container}/groups/administrators`)) return
  cloud.put(`${id.id}/groups/administrators`, {})
  if (!resource.properties.subscriptionRequired || !cloud.get(`${container}/users/1`)) return
  const properties = { scope: id.id, ownerId: '/users/1', allowTracing: true }
  cloud.put(`${container}/subscriptions/${generatedName(id.id)}`, { properties })
}

export const products: Service = {
  rules: [rules],
  types: [
    ...defineEntity<Product>({
      path: 'products',
      inWorkspaces: true,
      required: ['displayName'],
      maxLengths: { description: 1000 },
      uniqueAs: 'Product',
      defaults: { properties: { state: 'notPublished', subscriptionRequired: true } },
      shape,
      check({ cloud, id, resource }: Write<Product>): void {
        if (resource.properties.subscriptionRequired) return
        for (const link of cloud.children(id.id, 'apis')) checkOpenProducts(cloud, link)
      },
      effects: welcomeAdministrator,
      afterRemove(removal: Removal<Product>): void {
        removeSubscriptions(removal, 'Product')
        removeLinks(removal)
      },
      present({ properties }: Resource<Product>, { request }: Cloud): void {
        if (request && !request.collection) properties.groups = []
      },
      endpoints: {
        'GET subscriptions': (call: Call<Product>): Answer =>
          listAsChildren(
            call,
            'subscriptions',
            subscriptionsOf(call.cloud, call.id.id).map(({ id }) => id),
          ),
      },
    }),
    ...defineLink('products/apis', 204),
    extendType({
      type: `${SERVICE}/products/apis`,
      check: ({ cloud, resource }: Write): void => checkOpenProducts(cloud, resource),
    }),
    ...defineLink('products/groups', 204),
    ...defineNamedLink(
      'products/apiLinks',
      'apiId',
      (product, api) => `${product}/apis/${lastSegment(currentIdOf(api))}`,
    ),
    ...defineNamedLink('products/groupLinks', 'groupId', (product, group) => `${product}/groups/${lastSegment(group)}`),
  ],
}
