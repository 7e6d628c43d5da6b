package search

// rowsPerSession is how many hits of one session are shown before the rest are folded.
const rowsPerSession = 3

// A folding is a list of hits in which those that would repeat a text, or crowd out
// other sessions, are only counted.
type folding struct {
	off        bool
	oneSession bool // the person asked for one session, so all its hits are wanted

	rows      []Hit
	byText    map[string]int   // the row that has a text
	bySession map[string][]int // the rows of a session
}

func (f *folding) add(hit Hit) {
	if f.off {
		f.rows = append(f.rows, hit)
		return
	}
	if f.byText == nil {
		f.byText, f.bySession = map[string]int{}, map[string][]int{}
	}
	shown := f.bySession[hit.SessionID]
	switch row, repeated := f.byText[hit.Text]; {
	case repeated:
		f.rows[row].Repeats++
	case len(shown) == rowsPerSession && !f.oneSession:
		f.rows[shown[len(shown)-1]].MoreInSession++
	default:
		f.byText[hit.Text], f.bySession[hit.SessionID] = len(f.rows), append(shown, len(f.rows))
		f.rows = append(f.rows, hit)
	}
}
