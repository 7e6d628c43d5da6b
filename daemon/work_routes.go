package daemon

// workRoutes lists the routes about what sessions did.
func workRoutes() []endpoint {
	return []endpoint{logRoute, blameRoute, workRoute, briefRoute, diskRoute, bundleRoute}
}
