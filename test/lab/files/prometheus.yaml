global: {scrape_interval: 5s, evaluation_interval: 5s}
rule_files: ["{{.Root}}/config/monitoring/rules.yaml"]
alerting:
  alertmanagers: [{static_configs: [{targets: ["127.0.0.1:9093"]}]}]
scrape_configs:
  # The lab has no kube-proxy, so the chart's Service is reached through the API server.
  - job_name: drivesync-operator
    honor_labels: true
    scheme: https
    static_configs: [{targets: ["10.96.0.1"]}]
    metrics_path: /api/v1/namespaces/drivesync-system/services/drivesync-metrics:metrics/proxy/metrics
    authorization: {credentials: "{{.AdminToken}}"}
    tls_config: {ca_file: "{{.Dir}}/certs/apiserver.crt"}
