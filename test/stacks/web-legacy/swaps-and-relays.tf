# Apps with nothing that a swap would move, and their hybrid connections.
resource "azurerm_relay_namespace" "main" {
  name                = "relay-apps"
  resource_group_name = local.group
  location            = local.location
  sku_name            = "Standard"
}

resource "azurerm_relay_hybrid_connection" "database" {
  name                 = "database"
  resource_group_name  = local.group
  relay_namespace_name = azurerm_relay_namespace.main.name
}

resource "azurerm_app_service_hybrid_connection" "main" {
  app_service_name    = azurerm_app_service.main.name
  resource_group_name = local.group
  relay_id            = azurerm_relay_hybrid_connection.database.id
  hostname            = "database.corp.example"
  port                = 5431 + var.revision
}

resource "azurerm_service_plan" "swaps" {
  name                = "plan-swaps"
  resource_group_name = local.group
  location            = local.location
  os_type             = "Linux"
  sku_name            = "S1"
}

resource "azurerm_linux_web_app" "swaps" {
  name                = "app-swaps"
  resource_group_name = local.group
  location            = local.location
  service_plan_id     = azurerm_service_plan.swaps.id

  site_config {}
}

resource "azurerm_linux_web_app_slot" "swaps" {
  count          = 2
  name           = "slot${count.index}"
  app_service_id = azurerm_linux_web_app.swaps.id

  site_config {}
}

resource "azurerm_web_app_active_slot" "swaps" {
  slot_id = azurerm_linux_web_app_slot.swaps[var.revision - 1].id
}

resource "azurerm_web_app_hybrid_connection" "swaps" {
  web_app_id = azurerm_linux_web_app.swaps.id
  relay_id   = azurerm_relay_hybrid_connection.database.id
  hostname   = "database.corp.example"
  port       = 5431 + var.revision
}

resource "azurerm_linux_function_app" "swaps" {
  name                       = "func-swaps"
  resource_group_name        = local.group
  location                   = local.location
  service_plan_id            = azurerm_service_plan.swaps.id
  storage_account_name       = azurerm_storage_account.main.name
  storage_account_access_key = azurerm_storage_account.main.primary_access_key

  site_config {}
}

resource "azurerm_linux_function_app_slot" "swaps" {
  count                      = 2
  name                       = "slot${count.index}"
  function_app_id            = azurerm_linux_function_app.swaps.id
  storage_account_name       = azurerm_storage_account.main.name
  storage_account_access_key = azurerm_storage_account.main.primary_access_key

  site_config {}
}

resource "azurerm_function_app_active_slot" "swaps" {
  slot_id = azurerm_linux_function_app_slot.swaps[var.revision - 1].id
}

resource "azurerm_function_app_hybrid_connection" "swaps" {
  function_app_id = azurerm_linux_function_app.swaps.id
  relay_id        = azurerm_relay_hybrid_connection.database.id
  hostname        = "database.corp.example"
  port            = 5431 + var.revision
}
