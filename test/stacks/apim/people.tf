resource "azurerm_api_management_product" "this" {
  product_id          = "partners"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  display_name        = "Partners ${var.revision}"
  published           = true
  approval_required   = true
  subscriptions_limit = 2
}

data "azurerm_api_management_product" "this" {
  product_id          = azurerm_api_management_product.this.product_id
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
}

resource "azurerm_api_management_product_api" "this" {
  product_id          = azurerm_api_management_product.this.product_id
  api_name            = azurerm_api_management_api.orders.name
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
}

resource "azurerm_api_management_product_group" "this" {
  product_id          = azurerm_api_management_product.this.product_id
  group_name          = azurerm_api_management_group.this.name
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
}

resource "azurerm_api_management_product_tag" "this" {
  name                      = azurerm_api_management_tag.this.name
  api_management_product_id = azurerm_api_management_product.this.product_id
  api_management_name       = azurerm_api_management.this.name
  resource_group_name       = azurerm_resource_group.this.name
}

resource "azurerm_api_management_product_policy" "this" {
  product_id          = azurerm_api_management_product.this.product_id
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  xml_content         = "<policies><inbound><rate-limit calls=\"${var.revision}\" renewal-period=\"60\" /></inbound></policies>"
}

resource "azurerm_api_management_subscription" "product" {
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  display_name        = "Pilot ${var.revision}"
  product_id          = azurerm_api_management_product.this.id
  user_id             = azurerm_api_management_user.this.id
  state               = "active"
}

resource "azurerm_api_management_subscription" "api" {
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  display_name        = "Orders"
  api_id              = azurerm_api_management_api.orders.id
  primary_key         = "a-chosen-key-${var.revision}"
}

resource "azurerm_api_management_subscription" "all" {
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  display_name        = "All"
}

data "azurerm_api_management_subscription" "master" {
  api_management_id = azurerm_api_management.this.id
  subscription_id   = "master"
}

resource "azurerm_api_management_group" "this" {
  name                = "pilots"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  display_name        = "Pilots ${var.revision}"
}

data "azurerm_api_management_group" "guests" {
  name                = "guests"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
}

resource "azurerm_api_management_user" "this" {
  user_id             = "pilot"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  first_name          = "Pilot"
  last_name           = "Number ${var.revision}"
  email               = "pilot@harbour.example"
}

data "azurerm_api_management_user" "administrator" {
  user_id             = "1"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
}

resource "azurerm_api_management_group_user" "this" {
  group_name          = azurerm_api_management_group.this.name
  user_id             = azurerm_api_management_user.this.user_id
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
}

resource "azurerm_api_management_notification_recipient_email" "this" {
  api_management_id = azurerm_api_management.this.id
  notification_type = "BCC"
  email             = "desk@harbour.example"
}

resource "azurerm_api_management_notification_recipient_user" "this" {
  api_management_id = azurerm_api_management.this.id
  notification_type = "AccountClosedPublisher"
  user_id           = azurerm_api_management_user.this.user_id
}

resource "azurerm_api_management_email_template" "this" {
  template_name       = "ConfirmSignUpIdentityDefault"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  subject             = "Welcome ${var.revision}"
  body                = "<html><body>Welcome, $DevFirstName</body></html>"
}

resource "azurerm_api_management_authorization_server" "this" {
  name                         = "sign-in"
  api_management_name          = azurerm_api_management.this.name
  resource_group_name          = azurerm_resource_group.this.name
  display_name                 = "Sign-in ${var.revision}"
  authorization_endpoint       = "https://id.harbour.example/authorize"
  client_registration_endpoint = "https://id.harbour.example/register"
  client_id                    = "portal"
  authorization_methods        = ["GET"]
  grant_types                  = ["authorizationCode"]
}

resource "azurerm_api_management_openid_connect_provider" "this" {
  name                = "openid"
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  display_name        = "OpenID ${var.revision}"
  metadata_endpoint   = "https://id.harbour.example/.well-known/openid-configuration"
  client_id           = "portal"
  client_secret       = "secret"
}

resource "azurerm_api_management_identity_provider_aad" "this" {
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  client_id           = "00000000-0000-4000-8000-00000000000${var.revision}"
  client_secret       = "secret"
  allowed_tenants     = ["00000000-0000-4000-8000-000000000009"]
}

resource "azurerm_api_management_identity_provider_aadb2c" "this" {
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  client_id           = "00000000-0000-4000-8000-00000000000${var.revision}"
  client_secret       = "secret"
  allowed_tenant      = "harbour.onmicrosoft.com"
  signin_tenant       = "harbour.onmicrosoft.com"
  authority           = "harbour.b2clogin.com"
  signin_policy       = "B2C_1_in"
  signup_policy       = "B2C_1_up"
}

resource "azurerm_api_management_identity_provider_facebook" "this" {
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  app_id              = "app-${var.revision}"
  app_secret          = "secret"
}

resource "azurerm_api_management_identity_provider_google" "this" {
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  client_id           = "${var.revision}.apps.googleusercontent.com"
  client_secret       = "secret"
}

resource "azurerm_api_management_identity_provider_microsoft" "this" {
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  client_id           = "00000000-0000-4000-8000-00000000000${var.revision}"
  client_secret       = "secret"
}

resource "azurerm_api_management_identity_provider_twitter" "this" {
  api_management_name = azurerm_api_management.this.name
  resource_group_name = azurerm_resource_group.this.name
  api_key             = "key-${var.revision}"
  api_secret_key      = "secret"
}
