module github.com/codexd/codexd

go 1.26.8

require (
	github.com/goccy/go-json v0.12.0
	github.com/klauspost/compress v1.20.5
	mvdan.cc/sh/v3 v3.15.0
)
