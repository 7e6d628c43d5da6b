package index

import (
	"slices"

	"github.com/codexd/codexd/adapter"
)

// tables lists every table that is derived from spans. To add one, write its
// file and name it here: the store creates it, keeps it up to date, fills it
// from the stored chunks, checks it, and empties it of what is forgotten.
// Most tables are a [factTable].
var tables = []table{
	usageTable{},
	activityTable{},
	outlineTable,
	workTable,
}

// A table holds values that are derived from each file's spans.
type table interface {
	// layout describes the table.
	layout() tableLayout
	// add works out what new versions of spans change, given the versions that
	// they supersede. It runs outside the writer, and returns nil for no change.
	add(file *File, spans, superseded []adapter.Span) tableWrite
	// purge removes all that came from a file.
	purge(t tx, file uint64)
	// check reports whether an entry in one of the table's buckets is intact.
	check(t tx, name bucket, key, value []byte) bool
}

type tableLayout struct {
	buckets []bucket // the first names the table
	// version starts at 1. Raising it has the table filled again for every file.
	version uint64
	// readsOlder is true if the values of earlier versions can be used until they
	// are replaced. Otherwise a new version starts from empty buckets.
	readsOlder bool
}

// A tableWrite is a prepared change to one table.
type tableWrite func(tx)

func prepareTables(of []table, file *File, spans, superseded []adapter.Span) (writes []tableWrite) {
	for _, table := range of {
		if write := table.add(file, spans, superseded); write != nil {
			writes = append(writes, write)
		}
	}
	return writes
}

// tableState says how far a table has been filled. Files are filled from the
// highest number down, and those above unfilled were stored with the table.
type tableState struct{ version, unfilled uint64 }

func (l tableLayout) stateKey() []byte { return []byte("table " + l.buckets[0]) }

func (t tx) tableState(l tableLayout) tableState {
	state := decodeRow[[2]uint64](t.get(metaBucket, l.stateKey()))
	return tableState{state[0], state[1]}
}

func (t tx) putTableState(l tableLayout, s tableState) {
	t.put(metaBucket, l.stateKey(), encodeRow([2]uint64{s.version, s.unfilled}))
}

// isFilled reports whether a table has a file's rows.
func (t tx) isFilled(table table, file uint64) bool {
	return file > t.tableState(table.layout()).unfilled
}

// outdatedTables returns the tables that are new, or stored in another version.
func (t tx) outdatedTables() []table {
	return slices.DeleteFunc(slices.Clone(tables), func(table table) bool {
		return t.tableState(table.layout()).version == table.layout().version
	})
}

// resetTables creates the outdated tables, and marks every file as unfilled in them.
func (t tx) resetTables() {
	for _, table := range t.outdatedTables() {
		l := table.layout()
		keep := l.readsOlder && t.tableState(l).version < l.version
		for _, name := range l.buckets {
			if !keep && t.bolt.Bucket([]byte(name)) != nil {
				must(t.bolt.DeleteBucket([]byte(name)))
				delete(t.opened, name)
			}
			_, err := t.bolt.CreateBucketIfNotExists([]byte(name))
			must(err)
		}
		t.putTableState(l, tableState{l.version, t.lastStoredFile()})
	}
}

func (t tx) lastStoredFile() uint64 {
	key, _ := t.bucket(ownersBucket).Cursor().Last()
	return number(key, 0)
}
