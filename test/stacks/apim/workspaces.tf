resource "azurerm_api_management_workspace" "this" {
  name              = "cranes"
  api_management_id = azurerm_api_management.this.id
  display_name      = "Cranes ${var.revision}"
}

data "azurerm_api_management_workspace" "this" {
  name              = azurerm_api_management_workspace.this.name
  api_management_id = azurerm_api_management.this.id
}

resource "azurerm_api_management_workspace_api_version_set" "this" {
  name                        = "lifts"
  api_management_workspace_id = azurerm_api_management_workspace.this.id
  display_name                = "Lifts ${var.revision}"
  versioning_scheme           = "Header"
  version_header_name         = "x-version"
}

resource "azurerm_api_management_workspace_certificate" "this" {
  name                        = "cranes"
  api_management_workspace_id = azurerm_api_management_workspace.this.id
  certificate_data_base64     = var.pfx
}

resource "azurerm_api_management_workspace_named_value" "this" {
  name                        = "height"
  api_management_workspace_id = azurerm_api_management_workspace.this.id
  display_name                = "height"
  value                       = var.revision
}

resource "azurerm_api_management_workspace_policy_fragment" "this" {
  name                        = "height"
  api_management_workspace_id = azurerm_api_management_workspace.this.id
  xml_content                 = "<fragment><set-variable name=\"height${var.revision}\" value=\"{{${azurerm_api_management_workspace_named_value.this.display_name}}}\" /></fragment>"
}

resource "azurerm_api_management_workspace_policy" "this" {
  api_management_workspace_id = azurerm_api_management_workspace.this.id
  xml_content                 = <<-XML
    <policies>
      <inbound>
        <include-fragment fragment-id="${azurerm_api_management_workspace_policy_fragment.this.name}" />
        <set-variable name="revision" value="${var.revision}" />
      </inbound>
    </policies>
  XML
}

resource "azurerm_api_management_standalone_gateway" "this" {
  name                = "cranes"
  resource_group_name = azurerm_resource_group.this.name
  location            = azurerm_resource_group.this.location
  tags                = { revision = var.revision }

  sku {
    name     = "WorkspaceGatewayPremium"
    capacity = var.revision
  }
}
