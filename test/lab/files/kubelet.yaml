apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
cgroupDriver: cgroupfs
failSwapOn: false
containerRuntimeEndpoint: unix://{{.Dir}}/containerd.sock
volumePluginDir: /var/lib/kubelet/volume-plugins
# Lets the kubelet go on where it may not change the kernel's settings.
featureGates: {KubeletInUserNamespace: true}
# The disk is the host's, and an image that is collected cannot be pulled again.
evictionHard: {nodefs.available: "0%", imagefs.available: "0%"}
imageGCHighThresholdPercent: 100
makeIPTablesUtilChains: false
resolvConf: ""
