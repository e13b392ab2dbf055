resource "azurerm_user_assigned_identity" "this" {
  name                = "platform"
  resource_group_name = local.group
  location            = local.location
}

resource "azurerm_key_vault" "this" {
  name                = "harbour-platform"
  resource_group_name = local.group
  location            = local.location
  tenant_id           = data.azurerm_client_config.this.tenant_id
  sku_name            = "standard"

  access_policy {
    tenant_id               = data.azurerm_client_config.this.tenant_id
    object_id               = data.azurerm_client_config.this.object_id
    secret_permissions      = ["Get", "Set", "Delete", "Purge"]
    certificate_permissions = ["Get", "Create", "Delete", "Purge"]
  }
  access_policy {
    tenant_id          = data.azurerm_client_config.this.tenant_id
    object_id          = azurerm_user_assigned_identity.this.principal_id
    secret_permissions = ["Get", "List"]
  }
}

resource "azurerm_key_vault_certificate" "this" {
  name         = "api"
  key_vault_id = azurerm_key_vault.this.id

  certificate_policy {
    issuer_parameters {
      name = "Self"
    }
    key_properties {
      exportable = true
      key_type   = "RSA"
      key_size   = 2048
      reuse_key  = false
    }
    secret_properties {
      content_type = "application/x-pkcs12"
    }
    x509_certificate_properties {
      subject            = "CN=${local.host}"
      key_usage          = ["digitalSignature", "keyEncipherment"]
      validity_in_months = 12
    }
  }
}

resource "azurerm_key_vault_secret" "function_key" {
  name         = "function-key"
  key_vault_id = azurerm_key_vault.this.id
  value        = data.azurerm_function_app_host_keys.this.default_function_key
}
