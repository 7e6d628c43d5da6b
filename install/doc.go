// Package install runs codexd's daemon in the background, for one user and
// without privileges: as a systemd user unit, a launchd agent or a Windows
// logon entry, and as a detached process where there is no service manager.
//
// A service manager's word on whether the daemon runs is not trusted. Every
// operation ends by asking the daemon itself, through [Service.Probe].
package install
