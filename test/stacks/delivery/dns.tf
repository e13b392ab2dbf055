resource "azurerm_dns_zone" "this" {
  name                = "harbour.example"
  resource_group_name = local.group
  tags                = local.tags

  soa_record {
    email      = "hostmaster.harbour.example"
    retry_time = 600
  }
}

data "azurerm_dns_zone" "this" {
  name                = azurerm_dns_zone.this.name
  resource_group_name = local.group
  depends_on          = [azurerm_dns_zone.this]
}

data "azurerm_dns_soa_record" "this" {
  zone_name           = azurerm_dns_zone.this.name
  resource_group_name = local.group
  depends_on          = [azurerm_dns_zone.this]
}

resource "azurerm_dns_a_record" "this" {
  name                = "www"
  zone_name           = azurerm_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 300 * var.revision
  tags                = local.tags
  records             = ["192.0.2.${var.revision}", "192.0.2.99"]
}

data "azurerm_dns_a_record" "this" {
  name                = azurerm_dns_a_record.this.name
  zone_name           = azurerm_dns_a_record.this.zone_name
  resource_group_name = azurerm_dns_a_record.this.resource_group_name
  depends_on          = [azurerm_dns_a_record.this]
}

resource "azurerm_dns_aaaa_record" "this" {
  name                = "www"
  zone_name           = azurerm_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 300 * var.revision
  tags                = local.tags
  records             = ["2001:db8::1"]
}

data "azurerm_dns_aaaa_record" "this" {
  name                = azurerm_dns_aaaa_record.this.name
  zone_name           = azurerm_dns_aaaa_record.this.zone_name
  resource_group_name = azurerm_dns_aaaa_record.this.resource_group_name
  depends_on          = [azurerm_dns_aaaa_record.this]
}

resource "azurerm_dns_cname_record" "this" {
  name                = "shop"
  zone_name           = azurerm_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 300 * var.revision
  tags                = local.tags
  record              = "www.harbour.example"
}

data "azurerm_dns_cname_record" "this" {
  name                = azurerm_dns_cname_record.this.name
  zone_name           = azurerm_dns_cname_record.this.zone_name
  resource_group_name = azurerm_dns_cname_record.this.resource_group_name
  depends_on          = [azurerm_dns_cname_record.this]
}

resource "azurerm_dns_mx_record" "this" {
  name                = "@"
  zone_name           = azurerm_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 300 * var.revision
  tags                = local.tags

  record {
    preference = 10
    exchange   = "mail.harbour.example"
  }
}

data "azurerm_dns_mx_record" "this" {
  name                = azurerm_dns_mx_record.this.name
  zone_name           = azurerm_dns_mx_record.this.zone_name
  resource_group_name = azurerm_dns_mx_record.this.resource_group_name
  depends_on          = [azurerm_dns_mx_record.this]
}

resource "azurerm_dns_ptr_record" "this" {
  name                = "7"
  zone_name           = azurerm_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 300 * var.revision
  tags                = local.tags
  records             = ["www.harbour.example"]
}

data "azurerm_dns_ptr_record" "this" {
  name                = azurerm_dns_ptr_record.this.name
  zone_name           = azurerm_dns_ptr_record.this.zone_name
  resource_group_name = azurerm_dns_ptr_record.this.resource_group_name
  depends_on          = [azurerm_dns_ptr_record.this]
}

resource "azurerm_dns_srv_record" "this" {
  name                = "_sip._tcp"
  zone_name           = azurerm_dns_zone.this.name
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

data "azurerm_dns_srv_record" "this" {
  name                = azurerm_dns_srv_record.this.name
  zone_name           = azurerm_dns_srv_record.this.zone_name
  resource_group_name = azurerm_dns_srv_record.this.resource_group_name
  depends_on          = [azurerm_dns_srv_record.this]
}

resource "azurerm_dns_txt_record" "this" {
  name                = "@"
  zone_name           = azurerm_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 300 * var.revision
  tags                = local.tags

  record {
    value = join("", [for index in range(100) : "long"])
  }
}

data "azurerm_dns_txt_record" "this" {
  name                = azurerm_dns_txt_record.this.name
  zone_name           = azurerm_dns_txt_record.this.zone_name
  resource_group_name = azurerm_dns_txt_record.this.resource_group_name
  depends_on          = [azurerm_dns_txt_record.this]
}

resource "azurerm_dns_caa_record" "this" {
  name                = "@"
  zone_name           = azurerm_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 300 * var.revision
  tags                = local.tags

  record {
    flags = 0
    tag   = "issue"
    value = "ca.example"
  }
}

data "azurerm_dns_caa_record" "this" {
  name                = azurerm_dns_caa_record.this.name
  zone_name           = azurerm_dns_caa_record.this.zone_name
  resource_group_name = azurerm_dns_caa_record.this.resource_group_name
  depends_on          = [azurerm_dns_caa_record.this]
}

resource "azurerm_dns_ns_record" "this" {
  name                = "branch"
  zone_name           = azurerm_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 300 * var.revision
  tags                = local.tags
  records             = ["ns1.branch.example."]
}

data "azurerm_dns_ns_record" "this" {
  name                = azurerm_dns_ns_record.this.name
  zone_name           = azurerm_dns_ns_record.this.zone_name
  resource_group_name = azurerm_dns_ns_record.this.resource_group_name
  depends_on          = [azurerm_dns_ns_record.this]
}

resource "azurerm_dns_a_record" "alias" {
  name                = "@"
  zone_name           = azurerm_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 60
  target_resource_id  = azurerm_public_ip.gateway.id
}
