#!/bin/sh
# Runs in new network, mount and process namespaces, with privileges over them: furnishes them, and runs the rest of
# its arguments, which give those privileges up.
set -eu
root=$1 checkout=$2 node=$3 real_home=$4
shift 4

ip link set lo up

# The checkout and Node may be where the unprivileged user cannot go, such as root's home.
mount --bind -o ro "$checkout" "$root/checkout"
mount --bind -o ro "$node" "$root/bin/node"

# Real logins are in the real home, and other programs' sockets are in /run and /tmp.
[ "$real_home" = / ] || [ ! -d "$real_home" ] || mount -t tmpfs none "$real_home"
mount -t tmpfs none /run
mount -t tmpfs none /tmp

cd "$root"
exec "$@"
