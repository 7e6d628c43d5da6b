package page

import (
	_ "embed"
	"html/template"
	"io"
	"strconv"
	"sync"

	"github.com/codexd/codexd/cmd/codexd/internal/term"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
)

var layout = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"style":   func() template.CSS { return template.CSS(style) },
		"text":    term.Flat,
		"percent": func(share float64) string { return strconv.FormatFloat(share*100, 'f', 2, 64) + "%" },
	}).Parse(markup))
})

// WriteHTML writes d to w as one file that runs no script and loads nothing.
func WriteHTML(w io.Writer, d Document) error { return layout().Execute(w, d) }
