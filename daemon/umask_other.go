//go:build !unix

package daemon

func unmaskOwner() {}
