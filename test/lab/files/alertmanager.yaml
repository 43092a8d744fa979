route: {receiver: webhook, group_by: ["..."], group_wait: 0s, group_interval: 5s}
receivers:
  - name: webhook
    webhook_configs: [{url: "http://127.0.0.1:9099/"}]
