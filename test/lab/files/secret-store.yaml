apiVersion: v1
kind: Secret
metadata: {name: vault-token, namespace: kube-system}
stringData: {token: "{{.VaultToken}}"}
---
apiVersion: external-secrets.io/v1
kind: ClusterSecretStore
metadata: {name: vault-kv}
spec:
  provider:
    vault:
      server: http://127.0.0.1:8200
      path: secret
      version: v2
      auth:
        tokenSecretRef: {name: vault-token, namespace: kube-system, key: token}
