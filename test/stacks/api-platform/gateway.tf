resource "azurerm_public_ip" "gateway" {
  name                = "gateway"
  resource_group_name = local.group
  location            = local.location
  allocation_method   = "Static"
}

resource "azurerm_application_gateway" "this" {
  name                = "gateway"
  resource_group_name = local.group
  location            = local.location

  sku {
    name     = "Standard_v2"
    tier     = "Standard_v2"
    capacity = var.revision
  }
  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.this.id]
  }
  gateway_ip_configuration {
    name      = "subnet"
    subnet_id = azurerm_subnet.this["gateway"].id
  }
  frontend_ip_configuration {
    name                 = "public"
    public_ip_address_id = azurerm_public_ip.gateway.id
  }
  frontend_port {
    name = "https"
    port = 443
  }
  ssl_certificate {
    name                = "api"
    key_vault_secret_id = azurerm_key_vault_certificate.this.versionless_secret_id
  }
  http_listener {
    name                           = "api"
    frontend_ip_configuration_name = "public"
    frontend_port_name             = "https"
    protocol                       = "Https"
    host_name                      = local.host
    ssl_certificate_name           = "api"
  }
  backend_address_pool {
    name         = "management"
    ip_addresses = azurerm_api_management.this.private_ip_addresses
  }
  probe {
    name                                      = "status"
    protocol                                  = "Https"
    path                                      = "/status-0123456789abcdef"
    pick_host_name_from_backend_http_settings = true
    interval                                  = 30
    timeout                                   = 30
    unhealthy_threshold                       = 3
  }
  backend_http_settings {
    name                  = "management"
    protocol              = "Https"
    port                  = 443
    host_name             = trimprefix(azurerm_api_management.this.gateway_url, "https://")
    cookie_based_affinity = "Disabled"
    probe_name            = "status"
  }
  request_routing_rule {
    name                       = "api"
    priority                   = 100
    rule_type                  = "Basic"
    http_listener_name         = "api"
    backend_address_pool_name  = "management"
    backend_http_settings_name = "management"
  }
}
