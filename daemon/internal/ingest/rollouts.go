package ingest

// Rollouts returns the rollouts that a home has on disk, by rollout id. It opens
// none of them.
func Rollouts(home string) map[string]Found { return walkHome(home, "").files }
