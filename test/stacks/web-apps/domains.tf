resource "azurerm_dns_zone" "main" {
  name                = "shop.example"
  resource_group_name = local.group
}

resource "azurerm_dns_txt_record" "proof" {
  for_each            = toset(["www", "next"])
  name                = "asuid.${each.key}"
  zone_name           = azurerm_dns_zone.main.name
  resource_group_name = local.group
  ttl                 = 300

  record {
    value = azurerm_linux_web_app.shop.custom_domain_verification_id
  }
}

resource "azurerm_app_service_custom_hostname_binding" "www" {
  hostname            = "www.shop.example"
  app_service_name    = azurerm_linux_web_app.shop.name
  resource_group_name = local.group
  depends_on          = [azurerm_dns_txt_record.proof]
}

resource "azurerm_app_service_managed_certificate" "www" {
  custom_hostname_binding_id = azurerm_app_service_custom_hostname_binding.www.id
  tags                       = local.tags
}

resource "azurerm_app_service_certificate_binding" "www" {
  hostname_binding_id = azurerm_app_service_custom_hostname_binding.www.id
  certificate_id      = azurerm_app_service_managed_certificate.www.id
  ssl_state           = "SniEnabled"
}

# A throwaway certificate for *.shop.example.
resource "azurerm_app_service_certificate" "wildcard" {
  name                = "wildcard"
  resource_group_name = local.group
  location            = local.location
  pfx_blob            = filebase64("${path.module}/wildcard.pfx")
  password            = "throwaway"
  tags                = local.tags
}

resource "azurerm_app_service_slot_custom_hostname_binding" "next" {
  app_service_slot_id = azurerm_linux_web_app_slot.shop.id
  hostname            = "next.shop.example"
  ssl_state           = "SniEnabled"
  thumbprint          = azurerm_app_service_certificate.wildcard.thumbprint
  depends_on          = [azurerm_dns_txt_record.proof]
}

resource "azurerm_app_service_certificate_order" "shop" {
  name                = "order-shop"
  resource_group_name = local.group
  location            = "global"
  distinguished_name  = "CN=shop.example"
  auto_renew          = local.first
}

data "azurerm_app_service_certificate" "wildcard" {
  name                = azurerm_app_service_certificate.wildcard.name
  resource_group_name = local.group
  depends_on          = [azurerm_app_service_certificate.wildcard]
}

data "azurerm_app_service_certificate_order" "shop" {
  name                = azurerm_app_service_certificate_order.shop.name
  resource_group_name = local.group
  depends_on          = [azurerm_app_service_certificate_order.shop]
}

output "certificate_hosts" {
  value = data.azurerm_app_service_certificate.wildcard.host_names
}
