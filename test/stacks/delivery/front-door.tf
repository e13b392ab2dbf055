resource "azurerm_cdn_frontdoor_profile" "this" {
  name                     = "harbour"
  resource_group_name      = local.group
  sku_name                 = "Premium_AzureFrontDoor"
  response_timeout_seconds = 60 * var.revision
  tags                     = local.tags

  identity {
    type = "SystemAssigned"
  }
}

data "azurerm_cdn_frontdoor_profile" "this" {
  name                = azurerm_cdn_frontdoor_profile.this.name
  resource_group_name = local.group
  depends_on          = [azurerm_cdn_frontdoor_profile.this]
}

resource "azurerm_cdn_frontdoor_endpoint" "this" {
  name                     = "harbour"
  cdn_frontdoor_profile_id = azurerm_cdn_frontdoor_profile.this.id
  tags                     = local.tags
}

action "azurerm_cdn_front_door_cache_purge" "this" {
  config {
    front_door_endpoint_id = azurerm_cdn_frontdoor_endpoint.this.id
    content_paths          = ["/*"]
  }
}

data "azurerm_cdn_frontdoor_endpoint" "this" {
  name                = azurerm_cdn_frontdoor_endpoint.this.name
  profile_name        = azurerm_cdn_frontdoor_profile.this.name
  resource_group_name = local.group
  depends_on          = [azurerm_cdn_frontdoor_endpoint.this]
}

resource "azurerm_cdn_frontdoor_origin_group" "this" {
  name                     = "servers"
  cdn_frontdoor_profile_id = azurerm_cdn_frontdoor_profile.this.id

  load_balancing {
    sample_size = 4 * var.revision
  }

  dynamic "health_probe" {
    for_each = var.revision == 1 ? ["Https"] : []
    content {
      protocol            = health_probe.value
      interval_in_seconds = 100
    }
  }
}

data "azurerm_cdn_frontdoor_origin_group" "this" {
  name                = azurerm_cdn_frontdoor_origin_group.this.name
  profile_name        = azurerm_cdn_frontdoor_profile.this.name
  resource_group_name = local.group
  depends_on          = [azurerm_cdn_frontdoor_origin_group.this]
}

resource "azurerm_cdn_frontdoor_origin" "this" {
  name                           = "gateway"
  cdn_frontdoor_origin_group_id  = azurerm_cdn_frontdoor_origin_group.this.id
  host_name                      = azurerm_public_ip.gateway.fqdn
  origin_host_header             = var.revision == 1 ? "harbour.example" : null
  certificate_name_check_enabled = true
  enabled                        = true
}

resource "azurerm_cdn_frontdoor_rule_set" "this" {
  name                     = "rules"
  cdn_frontdoor_profile_id = azurerm_cdn_frontdoor_profile.this.id
}

data "azurerm_cdn_frontdoor_rule_set" "this" {
  name                = azurerm_cdn_frontdoor_rule_set.this.name
  profile_name        = azurerm_cdn_frontdoor_profile.this.name
  resource_group_name = local.group
  depends_on          = [azurerm_cdn_frontdoor_rule_set.this]
}

resource "azurerm_cdn_frontdoor_rule" "this" {
  name                      = "images"
  cdn_frontdoor_rule_set_id = azurerm_cdn_frontdoor_rule_set.this.id
  order                     = var.revision
  depends_on                = [azurerm_cdn_frontdoor_origin.this]

  lifecycle {
    action_trigger {
      events  = [after_update]
      actions = [action.azurerm_cdn_front_door_cache_purge.this]
    }
  }

  conditions {
    url_file_extension_condition {
      operator     = "Equal"
      match_values = ["png"]
    }
  }

  actions {
    route_configuration_override_action {
      cdn_frontdoor_origin_group_id = azurerm_cdn_frontdoor_origin_group.this.id
      forwarding_protocol           = "HttpsOnly"
      cache_behavior                = "HonorOrigin"
      query_string_caching_behavior = "IgnoreQueryString"
    }
  }
}

resource "azurerm_cdn_frontdoor_custom_domain" "this" {
  name                     = "edge"
  cdn_frontdoor_profile_id = azurerm_cdn_frontdoor_profile.this.id
  dns_zone_id              = azurerm_dns_zone.this.id
  host_name                = "edge.harbour.example"

  tls {}
}

data "azurerm_cdn_frontdoor_custom_domain" "this" {
  name                = azurerm_cdn_frontdoor_custom_domain.this.name
  profile_name        = azurerm_cdn_frontdoor_profile.this.name
  resource_group_name = local.group
  depends_on          = [azurerm_cdn_frontdoor_custom_domain.this]
}

resource "azurerm_dns_txt_record" "proof" {
  name                = "_dnsauth.edge"
  zone_name           = azurerm_dns_zone.this.name
  resource_group_name = local.group
  ttl                 = 60

  record {
    value = azurerm_cdn_frontdoor_custom_domain.this.validation_token
  }
}

resource "azurerm_cdn_frontdoor_route" "this" {
  name                            = "all"
  cdn_frontdoor_endpoint_id       = azurerm_cdn_frontdoor_endpoint.this.id
  cdn_frontdoor_origin_group_id   = azurerm_cdn_frontdoor_origin_group.this.id
  cdn_frontdoor_origin_ids        = [azurerm_cdn_frontdoor_origin.this.id]
  cdn_frontdoor_rule_set_ids      = [azurerm_cdn_frontdoor_rule_set.this.id]
  cdn_frontdoor_custom_domain_ids = [azurerm_cdn_frontdoor_custom_domain.this.id]
  patterns_to_match               = ["/*"]
  supported_protocols             = ["Http", "Https"]

  cache {
    query_string_caching_behavior = var.revision == 1 ? "IncludeSpecifiedQueryStrings" : "IgnoreQueryString"
    query_strings                 = var.revision == 1 ? ["page"] : null
  }
}

resource "azurerm_cdn_frontdoor_custom_domain_association" "this" {
  cdn_frontdoor_custom_domain_id = azurerm_cdn_frontdoor_custom_domain.this.id
  cdn_frontdoor_route_ids        = [azurerm_cdn_frontdoor_route.this.id]
}

resource "azurerm_cdn_frontdoor_firewall_policy" "this" {
  name                = "harbour"
  resource_group_name = local.group
  sku_name            = azurerm_cdn_frontdoor_profile.this.sku_name
  mode                = "Prevention"

  custom_rule {
    name                 = "Throttle"
    type                 = "RateLimitRule"
    action               = "Block"
    priority             = 10
    rate_limit_threshold = 100 * var.revision

    match_condition {
      match_variable = "RequestHeader"
      selector       = "User-Agent"
      operator       = "Contains"
      match_values   = ["crawler"]
    }
  }

  managed_rule {
    type    = "Microsoft_DefaultRuleSet"
    version = "2.1"
    action  = "Block"
  }
}

data "azurerm_cdn_frontdoor_firewall_policy" "this" {
  name                = azurerm_cdn_frontdoor_firewall_policy.this.name
  resource_group_name = local.group
  depends_on          = [azurerm_cdn_frontdoor_firewall_policy.this]
}

resource "azurerm_cdn_frontdoor_security_policy" "this" {
  name                     = "firewall"
  cdn_frontdoor_profile_id = azurerm_cdn_frontdoor_profile.this.id

  security_policies {
    firewall {
      cdn_frontdoor_firewall_policy_id = azurerm_cdn_frontdoor_firewall_policy.this.id

      association {
        patterns_to_match = ["/*"]

        dynamic "domain" {
          for_each = slice([azurerm_cdn_frontdoor_custom_domain.this.id, azurerm_cdn_frontdoor_endpoint.this.id], 0, var.revision)
          content {
            cdn_frontdoor_domain_id = domain.value
          }
        }
      }
    }
  }
}

data "azurerm_cdn_frontdoor_security_policy" "this" {
  name                = azurerm_cdn_frontdoor_security_policy.this.name
  profile_name        = azurerm_cdn_frontdoor_profile.this.name
  resource_group_name = local.group
  depends_on          = [azurerm_cdn_frontdoor_security_policy.this]
}
