resource "azurerm_storage_account" "this" {
  name                     = "harbourfunctions"
  resource_group_name      = local.group
  location                 = local.location
  account_tier             = "Standard"
  account_replication_type = "LRS"
}

resource "azurerm_service_plan" "this" {
  name                = "functions"
  resource_group_name = local.group
  location            = local.location
  os_type             = "Linux"
  sku_name            = "EP1"
}

resource "azurerm_linux_function_app" "this" {
  name                          = "harbour-berths"
  resource_group_name           = local.group
  location                      = local.location
  service_plan_id               = azurerm_service_plan.this.id
  storage_account_name          = azurerm_storage_account.this.name
  storage_account_access_key    = azurerm_storage_account.this.primary_access_key
  https_only                    = true
  public_network_access_enabled = false
  app_settings                  = { REVISION = var.revision }

  site_config {
    application_insights_connection_string = azurerm_application_insights.this.connection_string
    application_stack {
      node_version = "20"
    }
  }
}

data "azurerm_function_app_host_keys" "this" {
  name                = azurerm_linux_function_app.this.name
  resource_group_name = local.group
}

resource "azurerm_private_dns_zone" "this" {
  name                = "privatelink.azurewebsites.net"
  resource_group_name = local.group
}

resource "azurerm_private_dns_zone_virtual_network_link" "this" {
  name                  = "platform"
  resource_group_name   = local.group
  private_dns_zone_name = azurerm_private_dns_zone.this.name
  virtual_network_id    = azurerm_virtual_network.this.id
}

resource "azurerm_private_endpoint" "this" {
  name                = "functions"
  resource_group_name = local.group
  location            = local.location
  subnet_id           = azurerm_subnet.this["endpoints"].id

  private_service_connection {
    name                           = "functions"
    private_connection_resource_id = azurerm_linux_function_app.this.id
    subresource_names              = ["sites"]
    is_manual_connection           = false
  }
  private_dns_zone_group {
    name                 = "default"
    private_dns_zone_ids = [azurerm_private_dns_zone.this.id]
  }
}
