resource "azurerm_linux_web_app" "shop" {
  name                            = "app-shop"
  resource_group_name             = local.group
  location                        = local.location
  service_plan_id                 = azurerm_service_plan.main["linux"].id
  https_only                      = true
  public_network_access_enabled   = local.first
  virtual_network_subnet_id       = local.first ? azurerm_subnet.apps[0].id : null
  key_vault_reference_identity_id = azurerm_user_assigned_identity.apps.id
  app_settings                    = { STAGE = "production", REVISION = var.revision }
  tags                            = local.tags

  ftp_publish_basic_authentication_enabled = !local.first

  identity {
    type         = "SystemAssigned, UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.apps.id]
  }

  site_config {
    always_on                         = local.first
    vnet_route_all_enabled            = local.first
    health_check_path                 = "/health"
    health_check_eviction_time_in_min = 2 + var.revision
    ip_restriction_default_action     = "Deny"

    application_stack {
      node_version = local.first ? "20-lts" : "22-lts"
    }
    cors {
      allowed_origins = ["https://v${var.revision}.example.com"]
    }
    ip_restriction {
      name       = "office"
      ip_address = "203.0.113.${var.revision}/32"
      priority   = 100
    }
    ip_restriction {
      name        = "front-door"
      service_tag = "AzureFrontDoor.Backend"
      priority    = 200
      headers = [{
        x_azure_fdid      = ["55ce4ed1-4b06-4bf1-b40e-4638452104da"]
        x_fd_health_probe = []
        x_forwarded_for   = []
        x_forwarded_host  = []
      }]
    }
    scm_ip_restriction {
      name                      = "builders"
      virtual_network_subnet_id = azurerm_subnet.apps[1].id
    }
    auto_heal_setting {
      action {
        action_type = "Recycle"
      }
      trigger {
        requests {
          count    = 100 * var.revision
          interval = "00:01:00"
        }
      }
    }
  }

  sticky_settings {
    app_setting_names       = ["STAGE"]
    connection_string_names = ["orders"]
  }

  connection_string {
    name  = "orders"
    type  = "PostgreSQL"
    value = "host=orders${var.revision}.example.com"
  }

  storage_account {
    name         = "media"
    type         = "AzureFiles"
    account_name = azurerm_storage_account.main.name
    access_key   = azurerm_storage_account.main.primary_access_key
    share_name   = "media${var.revision}"
    mount_path   = "/media"
  }

  logs {
    detailed_error_messages = local.first
    failed_request_tracing  = true
    application_logs {
      file_system_level = "Warning"
    }
    http_logs {
      file_system {
        retention_in_days = var.revision
        retention_in_mb   = 50
      }
    }
  }

  backup {
    name                = "nightly"
    storage_account_url = "${azurerm_storage_account.main.primary_blob_endpoint}backups?sv=2024-01-01&sig=unused"
    schedule {
      frequency_interval = var.revision
      frequency_unit     = "Day"
    }
  }

  auth_settings_v2 {
    auth_enabled           = true
    require_authentication = local.first
    default_provider       = "azureactivedirectory"
    active_directory_v2 {
      client_id            = "55ce4ed1-4b06-4bf1-b40e-4638452104da"
      tenant_auth_endpoint = "https://login.microsoftonline.com/common/v2.0"
    }
    login {
      token_store_enabled = true
    }
  }
}

resource "azurerm_linux_web_app_slot" "shop" {
  name           = "staging"
  app_service_id = azurerm_linux_web_app.shop.id
  app_settings   = { STAGE = "staging", REVISION = var.revision }
  tags           = local.tags

  site_config {
    application_stack {
      docker_image_name   = "shop:${var.revision}"
      docker_registry_url = "https://registry.example.com"
    }
  }
}

resource "azurerm_windows_web_app" "office" {
  name                = "app-office"
  resource_group_name = local.group
  location            = local.location
  service_plan_id     = azurerm_service_plan.main["windows"].id
  tags                = local.tags

  site_config {
    always_on = local.first
    application_stack {
      current_stack  = "dotnet"
      dotnet_version = local.first ? "v4.0" : "v8.0"
    }
    handler_mapping {
      extension             = "htm"
      script_processor_path = "C:\\tools\\render.exe"
    }
  }

  auth_settings {
    enabled = true
    github {
      client_id     = "office"
      client_secret = "secret-${var.revision}"
    }
  }
}

resource "azurerm_windows_web_app_slot" "office" {
  name           = "staging"
  app_service_id = azurerm_windows_web_app.office.id
  tags           = local.tags

  site_config {
    websockets_enabled = local.first
  }
}

resource "azurerm_source_control_token" "github" {
  type  = "GitHub"
  token = "token-${var.revision}"
}

resource "azurerm_app_service_source_control" "office" {
  app_id                 = azurerm_windows_web_app.office.id
  repo_url               = "https://git.example.com/office.git"
  branch                 = "main"
  use_manual_integration = true
}

resource "azurerm_app_service_source_control_slot" "office" {
  slot_id       = azurerm_windows_web_app_slot.office.id
  use_local_git = true
}

resource "azurerm_app_service_connection" "shop" {
  name               = "media"
  app_service_id     = azurerm_linux_web_app.shop.id
  target_resource_id = azurerm_storage_account.main.id
  client_type        = local.first ? "nodejs" : "python"

  authentication {
    type = "systemAssignedIdentity"
  }
}

data "azurerm_linux_web_app" "shop" {
  name                = azurerm_linux_web_app.shop.name
  resource_group_name = local.group
  depends_on          = [azurerm_linux_web_app.shop]
}

data "azurerm_windows_web_app" "office" {
  name                = azurerm_windows_web_app.office.name
  resource_group_name = local.group
  depends_on          = [azurerm_windows_web_app.office]
}

data "azurerm_source_control_token" "github" {
  type       = "GitHub"
  depends_on = [azurerm_source_control_token.github]
}

output "shop_host" {
  value = data.azurerm_linux_web_app.shop.default_hostname
}
