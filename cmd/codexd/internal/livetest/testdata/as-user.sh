#!/bin/sh
# Usage, as root: as-user.sh COMMAND...
#
# Runs a command as nobody, in namespaces in which it can start a real
# `systemd --user`. The host's init is not touched, and every process ends with
# the command.
set -eu

if [ -z "${INSIDE:-}" ]; then
	cgroup=$(findmnt -n -t cgroup2 -o TARGET | head -n 1)$(sed -n 's/^0:://p' /proc/self/cgroup)/codexd-test-$$
	mkdir "$cgroup"
	trap 'find "$cgroup" -depth -type d -exec rmdir {} +' EXIT
	chown -R nobody "$cgroup"
	INSIDE=1 sh -c 'echo $$ >"$0/cgroup.procs" && exec "$@"' "$cgroup" \
		unshare --mount --pid --net --cgroup --fork --mount-proc --kill-child sh "$0" "$@"
	exit
fi

mount -t tmpfs tmpfs /run
mount -t cgroup2 cgroup2 /sys/fs/cgroup
mkdir -p /run/systemd/system
install -d -m 0700 -o nobody /run/user-test
# This shell stays as process 1, to reap orphans.
XDG_RUNTIME_DIR=/run/user-test setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@"
