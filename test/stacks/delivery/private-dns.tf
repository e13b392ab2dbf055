resource "azurerm_private_dns_zone" "this" {
  name                = "harbour.internal"
  resource_group_name = local.group
  tags                = local.tags

  soa_record {
    email      = "hostmaster.harbour.example"
    retry_time = 600
  }
}

data "azurerm_private_dns_zone" "this" {
  name                = azurerm_private_dns_zone.this.name
  resource_group_name = local.group
  depends_on          = [azurerm_private_dns_zone.this]
}

data "azurerm_private_dns_soa_record" "this" {
  zone_name           = azurerm_private_dns_zone.this.name
  resource_group_name = local.group
  depends_on          = [azurerm_private_dns_zone.this]
}

resource "azurerm_private_dns_a_record" "this" {
  name                = "www"
  zone_name           = azurerm_private_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 300 * var.revision
  tags                = local.tags
  records             = ["192.0.2.${var.revision}", "192.0.2.99"]
}

data "azurerm_private_dns_a_record" "this" {
  name                = azurerm_private_dns_a_record.this.name
  zone_name           = azurerm_private_dns_a_record.this.zone_name
  resource_group_name = azurerm_private_dns_a_record.this.resource_group_name
  depends_on          = [azurerm_private_dns_a_record.this]
}

resource "azurerm_private_dns_aaaa_record" "this" {
  name                = "www"
  zone_name           = azurerm_private_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 300 * var.revision
  tags                = local.tags
  records             = ["2001:db8::1"]
}

data "azurerm_private_dns_aaaa_record" "this" {
  name                = azurerm_private_dns_aaaa_record.this.name
  zone_name           = azurerm_private_dns_aaaa_record.this.zone_name
  resource_group_name = azurerm_private_dns_aaaa_record.this.resource_group_name
  depends_on          = [azurerm_private_dns_aaaa_record.this]
}

resource "azurerm_private_dns_cname_record" "this" {
  name                = "shop"
  zone_name           = azurerm_private_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 300 * var.revision
  tags                = local.tags
  record              = "www.harbour.example"
}

data "azurerm_private_dns_cname_record" "this" {
  name                = azurerm_private_dns_cname_record.this.name
  zone_name           = azurerm_private_dns_cname_record.this.zone_name
  resource_group_name = azurerm_private_dns_cname_record.this.resource_group_name
  depends_on          = [azurerm_private_dns_cname_record.this]
}

resource "azurerm_private_dns_mx_record" "this" {
  name                = "@"
  zone_name           = azurerm_private_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 300 * var.revision
  tags                = local.tags

  record {
    preference = 10
    exchange   = "mail.harbour.example"
  }
}

data "azurerm_private_dns_mx_record" "this" {
  name                = azurerm_private_dns_mx_record.this.name
  zone_name           = azurerm_private_dns_mx_record.this.zone_name
  resource_group_name = azurerm_private_dns_mx_record.this.resource_group_name
  depends_on          = [azurerm_private_dns_mx_record.this]
}

resource "azurerm_private_dns_ptr_record" "this" {
  name                = "7"
  zone_name           = azurerm_private_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 300 * var.revision
  tags                = local.tags
  records             = ["www.harbour.example"]
}

data "azurerm_private_dns_ptr_record" "this" {
  name                = azurerm_private_dns_ptr_record.this.name
  zone_name           = azurerm_private_dns_ptr_record.this.zone_name
  resource_group_name = azurerm_private_dns_ptr_record.this.resource_group_name
  depends_on          = [azurerm_private_dns_ptr_record.this]
}

resource "azurerm_private_dns_srv_record" "this" {
  name                = "_sip._tcp"
  zone_name           = azurerm_private_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 300 * var.revision
  tags                = local.tags

  record {
    priority = 1
    weight   = 5
    port     = 5060
    target   = "sip.harbour.example"
  }
}

data "azurerm_private_dns_srv_record" "this" {
  name                = azurerm_private_dns_srv_record.this.name
  zone_name           = azurerm_private_dns_srv_record.this.zone_name
  resource_group_name = azurerm_private_dns_srv_record.this.resource_group_name
  depends_on          = [azurerm_private_dns_srv_record.this]
}

resource "azurerm_private_dns_txt_record" "this" {
  name                = "@"
  zone_name           = azurerm_private_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 300 * var.revision
  tags                = local.tags

  record {
    value = join("", [for index in range(100) : "long"])
  }
}

data "azurerm_private_dns_txt_record" "this" {
  name                = azurerm_private_dns_txt_record.this.name
  zone_name           = azurerm_private_dns_txt_record.this.zone_name
  resource_group_name = azurerm_private_dns_txt_record.this.resource_group_name
  depends_on          = [azurerm_private_dns_txt_record.this]
}
