package windows

// Wine lacks FileDispositionInformationEx, which os.RemoveAll uses. This is Go's
// own switch for the older way.
func init() { TestDeleteatFallback = true }
