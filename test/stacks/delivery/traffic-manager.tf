resource "azurerm_traffic_manager_profile" "world" {
  name                   = "world"
  resource_group_name    = local.group
  traffic_routing_method = "Geographic"
  tags                   = local.tags

  dns_config {
    relative_name = "harbour-world"
    ttl           = 30 * var.revision
  }

  monitor_config {
    protocol                    = "HTTPS"
    port                        = 443
    path                        = "/health"
    expected_status_code_ranges = ["200-299"]

    custom_header {
      name  = "host"
      value = "harbour.example"
    }
  }
}

resource "azurerm_traffic_manager_profile" "europe" {
  name                   = "europe"
  resource_group_name    = local.group
  traffic_routing_method = "Performance"
  tags                   = local.tags

  dns_config {
    relative_name = "harbour-europe"
    ttl           = 30 * var.revision
  }

  monitor_config {
    protocol = "TCP"
    port     = 443
  }
}

data "azurerm_traffic_manager_profile" "this" {
  name                = azurerm_traffic_manager_profile.world.name
  resource_group_name = local.group
  depends_on          = [azurerm_traffic_manager_profile.world]
}

data "azurerm_traffic_manager_geographical_location" "europe" {
  name = "Europe"
}

resource "azurerm_traffic_manager_nested_endpoint" "this" {
  name                    = "europe"
  profile_id              = azurerm_traffic_manager_profile.world.id
  target_resource_id      = azurerm_traffic_manager_profile.europe.id
  minimum_child_endpoints = var.revision
  geo_mappings            = [data.azurerm_traffic_manager_geographical_location.europe.id]
}

resource "azurerm_traffic_manager_azure_endpoint" "this" {
  name               = "gateway"
  profile_id         = azurerm_traffic_manager_profile.europe.id
  target_resource_id = azurerm_public_ip.gateway.id
  weight             = 10 * var.revision
}

resource "azurerm_traffic_manager_external_endpoint" "this" {
  name              = "elsewhere"
  profile_id        = azurerm_traffic_manager_profile.europe.id
  target            = "elsewhere.harbour.example"
  endpoint_location = "North Europe"
  enabled           = var.revision == 1
}
