resource "azurerm_api_management_api_version_set" "this" {
  name                = "orders"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  display_name        = "Orders ${var.revision}"
  versioning_scheme   = "Segment"
}

data "azurerm_api_management_api_version_set" "this" {
  name                = azurerm_api_management_api_version_set.this.name
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
}

resource "azurerm_api_management_api" "orders" {
  name                = "orders"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  revision            = "1"
  display_name        = "Orders"
  path                = "orders"
  protocols           = ["https", "http"]
  service_url         = "https://orders${var.revision}.harbour.example"
  version             = "v1"
  version_set_id      = azurerm_api_management_api_version_set.this.id

  contact {
    name = "Desk ${var.revision}"
  }
  oauth2_authorization {
    authorization_server_name = azurerm_api_management_authorization_server.this.name
  }
}

locals {
  # The provider reads some references back without the revision, and would replace them on every apply.
  orders_id = trimsuffix(azurerm_api_management_api.orders.id, ";rev=1")
}

resource "azurerm_api_management_api" "orders_v2" {
  name                = "orders-v2"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  revision            = "1"
  display_name        = "Orders"
  path                = "orders"
  protocols           = ["https"]
  version             = "v2"
  version_set_id      = azurerm_api_management_api_version_set.this.id

  openid_authentication {
    openid_provider_name         = azurerm_api_management_openid_connect_provider.this.name
    bearer_token_sending_methods = ["query"]
  }
}

resource "azurerm_api_management_api" "berths" {
  name                = "berths"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  revision            = "3"
  display_name        = "Berths"
  path                = "berths"
  protocols           = ["https"]

  import {
    content_format = "openapi"
    content_value = yamlencode({
      openapi = "3.0.3"
      info    = { title = "Berths", version = var.revision }
      servers = [{ url = "https://berths.harbour.example" }]
      paths   = { "/free${var.revision}" = { get = { operationId = "listFree", responses = { 200 = { description = "Liegeplätze" } } } } }
    })
  }
}

resource "azurerm_api_management_api" "berths_next" {
  name                 = azurerm_api_management_api.berths.name
  api_management_name  = azurerm_api_management.this.name
  resource_group_name  = azurerm_resource_group.this.name
  revision             = "4"
  revision_description = "Revision ${var.revision}"
  source_api_id        = azurerm_api_management_api.berths.id
}

resource "azurerm_api_management_api" "tides" {
  name                = "tides"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  revision            = "1"
  api_type            = "soap"
  display_name        = "Tides"
  path                = "tides"
  protocols           = ["https"]

  import {
    content_format = "wsdl"
    content_value  = file("tides.wsdl")
    wsdl_selector {
      service_name  = "Tides"
      endpoint_name = "TidesSoap"
    }
  }
}

resource "azurerm_api_management_api" "radio" {
  name                = "radio"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  revision            = "1"
  api_type            = "websocket"
  display_name        = "Radio"
  path                = "radio"
  protocols           = ["wss"]
  service_url         = "wss://radio.harbour.example"
}

data "azurerm_api_management_api" "this" {
  name                = azurerm_api_management_api.orders.name
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  revision            = "1"
}

resource "azurerm_api_management_api_release" "this" {
  name   = "first"
  api_id = azurerm_api_management_api.orders.id
  notes  = "Revision ${var.revision}"
}

resource "azurerm_api_management_api_operation" "this" {
  operation_id        = "get-order"
  api_name            = azurerm_api_management_api.orders.name
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  display_name        = "Get order ${var.revision}"
  method              = "GET"
  url_template        = "/{id}"

  template_parameter {
    name     = "id"
    type     = "string"
    required = true
  }
  response {
    status_code = 200
    representation {
      content_type = "application/json"
      example {
        name  = "default"
        value = jsonencode({ id = 1 })
      }
    }
  }
}

resource "azurerm_api_management_api_schema" "this" {
  schema_id           = "order"
  api_name            = azurerm_api_management_api.orders.name
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  content_type        = "application/vnd.oai.openapi.components+json"
  components          = jsonencode({ schemas = { Order = { type = "object", title = "Revision ${var.revision}" } } })
}

resource "azurerm_api_management_global_schema" "this" {
  schema_id           = "money"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  type                = "json"
  value               = jsonencode({ type = "number", minimum = var.revision })
}

resource "azurerm_api_management_api_diagnostic" "this" {
  identifier               = "applicationinsights"
  api_name                 = azurerm_api_management_api.orders.name
  api_management_name      = azurerm_api_management.this.name
  resource_group_name      = azurerm_resource_group.this.name
  api_management_logger_id = azurerm_api_management_logger.insights.id
  verbosity                = var.revision == 1 ? "error" : "verbose"
}

resource "azurerm_api_management_tag" "this" {
  name              = "public"
  api_management_id = azurerm_api_management.this.id
  display_name      = "Public ${var.revision}"
}

resource "azurerm_api_management_api_tag" "this" {
  name   = azurerm_api_management_tag.this.name
  api_id = local.orders_id
}

resource "azurerm_api_management_api_tag_description" "this" {
  api_tag_id  = azurerm_api_management_api_tag.this.id
  description = "Revision ${var.revision}"
}

resource "azurerm_api_management_api_operation_tag" "this" {
  name             = "reads"
  api_operation_id = azurerm_api_management_api_operation.this.id
  display_name     = "Reads ${var.revision}"
}

resource "azurerm_api_management_policy_fragment" "this" {
  name              = "caller"
  api_management_id = azurerm_api_management.this.id
  format            = "rawxml"
  value             = <<-XML
    <fragment>
      <set-variable name="caller" value="@("user ${var.revision}: " + context.User?.Id)" />
    </fragment>
  XML
}

resource "azurerm_api_management_policy" "this" {
  api_management_id = azurerm_api_management.this.id
  xml_content       = <<-XML
    <policies>
      <!-- Für alle APIs -->
      <inbound>
        <set-header name="x-plain-${var.revision}" exists-action="override">
          <value>{{${azurerm_api_management_named_value.this["plain"].display_name}}}</value>
        </set-header>
      </inbound>
      <backend>
        <forward-request />
      </backend>
    </policies>
  XML
}

resource "azurerm_api_management_api_policy" "this" {
  api_name            = azurerm_api_management_api.orders.name
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  xml_content         = <<-XML
    <policies>
      <inbound>
        <base />
        <include-fragment fragment-id="${azurerm_api_management_policy_fragment.this.name}" />
        <set-backend-service backend-id="${azurerm_api_management_backend.this.name}" />
        <set-variable name="large" value="@{
          // The caller's order
          return context.Request.Body.As<JObject>(true)["count"].Value<int>() > ${var.revision} && true;
        }" />
      </inbound>
    </policies>
  XML
}

resource "azurerm_api_management_api_operation_policy" "this" {
  api_name            = azurerm_api_management_api.orders.name
  operation_id        = azurerm_api_management_api_operation.this.operation_id
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  xml_content         = "<policies><inbound><rewrite-uri template=\"/v${var.revision}/{id}?a=1&amp;b=2\" /></inbound></policies>"
}
