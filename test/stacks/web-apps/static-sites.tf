resource "azurerm_static_web_app" "docs" {
  name                         = "swa-docs"
  resource_group_name          = local.group
  location                     = local.location
  sku_tier                     = "Standard"
  sku_size                     = "Standard"
  preview_environments_enabled = local.first
  app_settings                 = { REVISION = var.revision }
  tags                         = local.tags

  identity {
    type = "SystemAssigned"
  }

  basic_auth {
    environments = local.first ? "AllEnvironments" : "StagingEnvironments"
    password     = "Throwaway-1!"
  }
}

resource "azurerm_dns_cname_record" "docs" {
  name                = "docs"
  zone_name           = azurerm_dns_zone.main.name
  resource_group_name = local.group
  ttl                 = 300
  record              = azurerm_static_web_app.docs.default_host_name
}

resource "azurerm_static_web_app_custom_domain" "docs" {
  static_web_app_id = azurerm_static_web_app.docs.id
  domain_name       = "${azurerm_dns_cname_record.docs.name}.${azurerm_dns_zone.main.name}"
  validation_type   = "cname-delegation"
}

resource "azurerm_static_web_app_custom_domain" "apex" {
  static_web_app_id = azurerm_static_web_app.docs.id
  domain_name       = azurerm_dns_zone.main.name
  validation_type   = "dns-txt-token"
}

resource "azurerm_static_web_app_function_app_registration" "docs" {
  static_web_app_id = azurerm_static_web_app.docs.id
  function_app_id   = azurerm_windows_function_app.mail.id
}

data "azurerm_static_web_app" "docs" {
  name                = azurerm_static_web_app.docs.name
  resource_group_name = local.group
  depends_on          = [azurerm_static_web_app.docs]
}
