package daemon

// liveRoutes lists the routes about running agents.
func liveRoutes() []endpoint {
	return []endpoint{alertsRoute, alertStream{}}
}
