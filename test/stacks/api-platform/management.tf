resource "azurerm_network_security_group" "management" {
  name                = "management"
  resource_group_name = local.group
  location            = local.location

  security_rule {
    name                       = "control-plane"
    priority                   = 100
    direction                  = "Inbound"
    access                     = "Allow"
    protocol                   = "Tcp"
    source_address_prefix      = "ApiManagement"
    source_port_range          = "*"
    destination_address_prefix = "VirtualNetwork"
    destination_port_range     = "3443"
  }
}

resource "azurerm_subnet_network_security_group_association" "management" {
  subnet_id                 = azurerm_subnet.this["management"].id
  network_security_group_id = azurerm_network_security_group.management.id
}

resource "azurerm_api_management" "this" {
  name                 = "harbour-platform"
  resource_group_name  = local.group
  location             = local.location
  publisher_name       = "Harbour"
  publisher_email      = "apis@harbour.example"
  sku_name             = "Developer_1"
  virtual_network_type = "Internal"

  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.this.id]
  }
  virtual_network_configuration {
    subnet_id = azurerm_subnet_network_security_group_association.management.subnet_id
  }
  hostname_configuration {
    proxy {
      host_name = "harbour-platform.azure-api.net"
    }
    proxy {
      host_name                       = local.host
      key_vault_certificate_id        = azurerm_key_vault_certificate.this.versionless_secret_id
      ssl_keyvault_identity_client_id = azurerm_user_assigned_identity.this.client_id
    }
  }
}

resource "azurerm_api_management_certificate" "this" {
  name                         = "api"
  api_management_name          = azurerm_api_management.this.name
  resource_group_name          = local.group
  key_vault_secret_id          = azurerm_key_vault_certificate.this.secret_id
  key_vault_identity_client_id = azurerm_user_assigned_identity.this.client_id
}

resource "azurerm_api_management_named_value" "function_key" {
  name                = "function-key"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = local.group
  display_name        = "function-key"
  secret              = true

  value_from_key_vault {
    secret_id          = azurerm_key_vault_secret.function_key.versionless_id
    identity_client_id = azurerm_user_assigned_identity.this.client_id
  }
}

resource "azurerm_api_management_backend" "functions" {
  name                = "functions"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = local.group
  protocol            = "http"
  url                 = "https://${azurerm_linux_function_app.this.default_hostname}/api"

  credentials {
    header = { x-functions-key = "{{${azurerm_api_management_named_value.function_key.display_name}}}" }
  }
}

resource "azurerm_api_management_api" "berths" {
  name                  = "berths"
  api_management_name   = azurerm_api_management.this.name
  resource_group_name   = local.group
  revision              = "1"
  display_name          = "Berths"
  path                  = "berths"
  protocols             = ["https"]
  subscription_required = false

  import {
    content_format = "openapi+json"
    content_value = jsonencode({
      openapi = "3.0.3"
      info    = { title = "Berths", version = var.revision }
      paths   = { "/free" = { get = { operationId = "listFree", responses = { 200 = { description = "Free berths" } } } } }
    })
  }
}

resource "azurerm_api_management_api_policy" "berths" {
  api_name            = azurerm_api_management_api.berths.name
  api_management_name = azurerm_api_management.this.name
  resource_group_name = local.group
  xml_content         = <<-XML
    <policies>
      <inbound>
        <base />
        <set-backend-service backend-id="${azurerm_api_management_backend.functions.name}" />
      </inbound>
      <backend>
        <base />
      </backend>
    </policies>
  XML
}

resource "azurerm_api_management_logger" "this" {
  name                = "insights"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = local.group
  resource_id         = azurerm_application_insights.this.id

  application_insights {
    connection_string = azurerm_application_insights.this.connection_string
  }
}

resource "azurerm_api_management_diagnostic" "this" {
  identifier               = "applicationinsights"
  api_management_name      = azurerm_api_management.this.name
  resource_group_name      = local.group
  api_management_logger_id = azurerm_api_management_logger.this.id
  sampling_percentage      = 10 * var.revision
}
