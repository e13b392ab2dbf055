resource "azurerm_linux_function_app" "orders" {
  name                       = "func-orders"
  resource_group_name        = local.group
  location                   = local.location
  service_plan_id            = azurerm_service_plan.main["elastic"].id
  storage_account_name       = azurerm_storage_account.main.name
  storage_account_access_key = azurerm_storage_account.main.primary_access_key
  virtual_network_subnet_id  = azurerm_subnet.apps[var.revision - 1].id
  app_settings               = { REVISION = var.revision }
  tags                       = local.tags

  identity {
    type = "SystemAssigned"
  }

  site_config {
    elastic_instance_minimum = var.revision
    application_stack {
      python_version = "3.12"
    }
    app_service_logs {
      disk_quota_mb         = 30 + var.revision
      retention_period_days = 3
    }
  }

  storage_account {
    name         = "models"
    type         = "AzureFiles"
    account_name = azurerm_storage_account.main.name
    access_key   = azurerm_storage_account.main.primary_access_key
    share_name   = "models${var.revision}"
    mount_path   = "/models"
  }
}

resource "azurerm_linux_function_app_slot" "orders" {
  name                       = "staging"
  function_app_id            = azurerm_linux_function_app.orders.id
  storage_account_name       = azurerm_storage_account.main.name
  storage_account_access_key = azurerm_storage_account.main.primary_access_key
  app_settings               = { REVISION = var.revision }

  site_config {}
}

resource "azurerm_windows_function_app" "mail" {
  name                       = "func-mail"
  resource_group_name        = local.group
  location                   = local.location
  service_plan_id            = azurerm_service_plan.main["consumption"].id
  storage_account_name       = azurerm_storage_account.main.name
  storage_account_access_key = azurerm_storage_account.main.primary_access_key
  daily_memory_time_quota    = 1000

  site_config {
    application_stack {
      dotnet_version              = "v8.0"
      use_dotnet_isolated_runtime = true
    }
  }

  connection_string {
    name  = "queue"
    type  = "Custom"
    value = "queue-${var.revision}"
  }

  # The link to the static site turns authentication on.
  lifecycle {
    ignore_changes = [auth_settings_v2]
  }
}

resource "azurerm_windows_function_app_slot" "mail" {
  name                       = "staging"
  function_app_id            = azurerm_windows_function_app.mail.id
  storage_account_name       = azurerm_storage_account.main.name
  storage_account_access_key = azurerm_storage_account.main.primary_access_key
  tags                       = local.tags

  site_config {}
}

resource "azurerm_function_app_flex_consumption" "images" {
  name                        = "func-images"
  resource_group_name         = local.group
  location                    = local.location
  service_plan_id             = azurerm_service_plan.main["flex"].id
  storage_container_type      = "blobContainer"
  storage_container_endpoint  = "${azurerm_storage_account.main.primary_blob_endpoint}packages"
  storage_authentication_type = "StorageAccountConnectionString"
  storage_access_key          = azurerm_storage_account.main.primary_access_key
  runtime_name                = "node"
  runtime_version             = "20"
  maximum_instance_count      = 40 + var.revision
  instance_memory_in_mb       = 2048

  site_config {}
}

resource "azurerm_function_app_connection" "orders" {
  name               = "orders"
  function_app_id    = azurerm_linux_function_app.orders.id
  target_resource_id = azurerm_storage_account.main.id
  client_type        = local.first ? "python" : "java"

  authentication {
    type = "systemAssignedIdentity"
  }
}

data "azurerm_linux_function_app" "orders" {
  name                = azurerm_linux_function_app.orders.name
  resource_group_name = local.group
  depends_on          = [azurerm_linux_function_app.orders]
}

data "azurerm_windows_function_app" "mail" {
  name                = azurerm_windows_function_app.mail.name
  resource_group_name = local.group
  depends_on          = [azurerm_windows_function_app.mail]
}

data "azurerm_function_app_host_keys" "orders" {
  name                = azurerm_linux_function_app.orders.name
  resource_group_name = local.group
  depends_on          = [azurerm_linux_function_app.orders]
}

output "function_key" {
  value     = data.azurerm_function_app_host_keys.orders.default_function_key
  sensitive = true
}
