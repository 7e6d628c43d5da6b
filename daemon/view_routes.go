package daemon

// viewRoutes lists the routes about stored sessions.
func viewRoutes() []endpoint {
	return []endpoint{
		sessionsRoute, listingRoute, transcriptsRoute, pageRoute, outlineRoute, sessionStream, exportsRoute,
		reportRoute, statsRoute, quotaRoute, familyRoute, treeRoute,
	}
}
