package daemon

import "github.com/codexd/codexd/index"

// viewRoutes lists the routes about stored sessions.
func viewRoutes() []endpoint {
	return []endpoint{
		sessionsRoute, listingRoute, transcriptsRoute, pageRoute, outlineRoute, sectionsRoute, sessionStream, exportsRoute,
		reportRoute, statsRoute, quotaRoute, familyRoute, treeRoute,
	}
}

// viewRoute returns a route that answers from one reading of the store.
func viewRoute[In, Out any](path string, answer func(*index.View, In) (Out, error)) route[In, Out] {
	return route[In, Out]{path: path, needs: stored, handle: func(c *call, in In) (out Out, err error) {
		err = c.read(func(v *index.View) (err error) {
			out, err = answer(v, in)
			return err
		})
		return out, err
	}}
}
