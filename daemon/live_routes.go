package daemon

// liveRoutes lists the routes about running agents.
func liveRoutes() []endpoint {
	return []endpoint{activityRoute, activityStream, alertsRoute, alertStream, analyzeRoute}
}
