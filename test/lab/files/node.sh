#!/usr/bin/env bash
# The first process of the lab's namespaces: a one-node Kubernetes cluster.
# Nothing in it has a route to the outside.
set -eu

private_cgroups() {
  if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
    umount --lazy /sys/fs/cgroup && mount -t cgroup2 cgroup2 /sys/fs/cgroup
    # Version 2 hands controllers down only from a cgroup with no process in it.
    mkdir /sys/fs/cgroup/daemons && echo $$ >/sys/fs/cgroup/daemons/cgroup.procs
    sed 's/[^ ]*/+&/g' /sys/fs/cgroup/cgroup.controllers >/sys/fs/cgroup/cgroup.subtree_control
    return
  fi
  mount -t tmpfs tmpfs /sys/fs/cgroup
  while IFS=: read -r _ controller _; do
    [ -n "$controller" ] || continue
    mkdir "/sys/fs/cgroup/${controller#name=}"
    mount -t cgroup -o "${controller/#name=/none,name=}" cgroup "/sys/fs/cgroup/${controller#name=}"
  done </proc/self/cgroup
}

# The kubelet writes these settings unless they already read right. It is shown
# plain files, so that the host's kernel stays as it is.
private_sysctls() {
  for dir in vm kernel; do
    mount --bind /proc/sys/$dir /proc/sys/$dir && mount -o remount,bind,ro /proc/sys/$dir
  done
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1; do
    file=$(mktemp -p /run) && echo "${setting#*=}" >"$file"
    mount --bind "$file" "/proc/sys/${setting%=*}"
  done
}

# The kubelet and the CNI plugins insist on their paths under /var.
private_directories() {
  mount -t tmpfs tmpfs /run
  mkdir -p /run/var-lib/{upper,work} var-log kubelet
  mount -t overlay -o lowerdir=/var/lib,upperdir=/run/var-lib/upper,workdir=/run/var-lib/work overlay /var/lib
  mkdir -p /var/lib/kubelet && mount --bind kubelet /var/lib/kubelet
  mount --bind var-log /var/log
}

# The bridge also holds the address of the "kubernetes" Service, so pods reach
# the API server without kube-proxy.
network() {
  ip link set lo up
  ip link add cni0 address 02:00:0a:58:00:01 type bridge
  ip addr add 10.88.0.1/16 dev cni0
  ip addr add 10.96.0.1/32 dev cni0
  ip link set cni0 up
}

start() { "$@" >"$LOGS/$1.log" 2>&1 & }

mount --make-rprivate /
private_cgroups
private_directories
private_sysctls
mount --make-rshared /
network
touch network.ready

start etcd --data-dir /run/etcd
start containerd --config containerd.toml
# Without the node lifecycle controller and its taints, a Node object that a
# test makes up stays schedulable, and a busy machine's node stays Ready.
# The two gates that are turned off need a newer etcd than conda-forge has.
start kube-apiserver --etcd-servers http://127.0.0.1:2379 --cert-dir certs --secure-port 443 \
  --advertise-address 10.88.0.1 --service-cluster-ip-range 10.96.0.0/24 --kubelet-preferred-address-types InternalIP \
  --token-auth-file tokens.csv --authorization-mode RBAC --service-account-issuer https://kubernetes.default \
  --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \
  --enable-admission-plugins OwnerReferencesPermissionEnforcement --disable-admission-plugins TaintNodesByCondition \
  --feature-gates MutatingAdmissionPolicy=true,SizeBasedListCostEstimate=false \
  --runtime-config admissionregistration.k8s.io/v1beta1=true
until kubectl --kubeconfig kubeconfig get --raw /readyz >/dev/null 2>&1; do sleep 1; done
start kube-controller-manager --kubeconfig kubeconfig --leader-elect=false --secure-port 0 \
  --controllers '*,-node-lifecycle-controller' --kube-api-qps 100 --kube-api-burst 200 --feature-gates WatchListClient=false \
  --service-account-private-key-file accounts.key --root-ca-file certs/apiserver.crt
start kube-scheduler --kubeconfig kubeconfig --leader-elect=false --secure-port 0
start kubelet --kubeconfig kubeconfig --config kubelet.yaml --hostname-override node1 --node-ip 10.88.0.1 \
  --housekeeping-interval 1m
wait
