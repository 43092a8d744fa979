# A DriveSync that Terraform or OpenTofu waits for. Install the operator first,
# in an apply of its own: the provider reads the CRD when it plans.
#
#   export KUBE_CONFIG_PATH=~/.kube/config
#   tofu init
#   tofu apply -var namespace=web -var folder=https://drive.google.com/drive/folders/1AbC

terraform {
  required_providers {
    kubernetes = {
      source  = "registry.terraform.io/hashicorp/kubernetes"
      version = "~> 3.1"
    }
  }
}

resource "kubernetes_manifest" "site" {
  manifest = {
    apiVersion = "drivesync.io/v1alpha1"
    kind       = "DriveSync"
    metadata = {
      name      = "site"
      namespace = var.namespace
    }
    spec = {
      source = { folder = var.folder }
      destination = {
        # The claim is not a resource here, so a destroy keeps the files.
        claimName = "content"
        create    = { size = "1Gi" }
      }
      credentials = { secretRef = { name = var.secret } }
      guards      = { requiredFiles = ["index.html"] }
    }
  }

  # The provider ignores observedGeneration, so after an edit it may still see
  # the Ready of the old spec. On creation it waits for the first sync.
  wait {
    condition {
      type   = "Ready"
      status = "True"
    }
  }

  timeouts {
    create = "15m"
    update = "15m"
  }
}
