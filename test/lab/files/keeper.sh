#!/usr/bin/env bash
# Runs node.sh in a cgroup and namespaces of its own, and removes every trace of
# it once standard input closes. The kernel closes that pipe however the lab's
# owner ends, so even a SIGKILL cleans up.
set -eu
state=$PWD
name=${state##*/}
cgroups=()

cleanup() {
  set +e
  # Killing a PID namespace's first process kills all in it, and its mounts go with them.
  kill -KILL "$node" 2>/dev/null
  for cgroup in "${cgroups[@]}"; do
    for _ in $(seq 600); do
      [ -d "$cgroup" ] || break
      find "$cgroup" -depth -type d -delete 2>/dev/null || sleep 0.1
    done
  done
  rm -rf --one-file-system "$state"
}
node=
trap cleanup EXIT

make_cgroup() { cgroups+=("$1/$name") && mkdir "$1/$name"; }

# A cgroup competes for CPU like one thread. The larger weight keeps a compiler
# on the same machine from starving the whole cluster.
if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
  make_cgroup /sys/fs/cgroup
  echo 800 >"/sys/fs/cgroup/$name/cpu.weight"
else
  while IFS=: read -r _ controller path; do
    parent=/sys/fs/cgroup/${controller#name=}$path
    [ -n "$controller" ] && [ -d "$parent" ] || continue
    make_cgroup "$parent"
    case $controller in
      cpuset) for file in cpuset.cpus cpuset.mems; do cat "$parent/$file" >"$parent/$name/$file"; done ;;
      cpu | cpu,*) echo 8192 >"$parent/$name/cpu.shares" ;;
    esac
  done </proc/self/cgroup
fi

# shellcheck disable=SC2016 # The inner shell expands these.
unshare --net --pid --fork --kill-child bash -ec '
  for cgroup; do echo 0 >"$cgroup/cgroup.procs"; done
  exec unshare --cgroup --mount --mount-proc bash node.sh' - "${cgroups[@]}" &
node=$!
echo "$node" >unshare.pid
read -r || true
